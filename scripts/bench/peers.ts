import { type EmbeddingModel, jsonSchema, type ModelMessage, type ToolSet } from 'ai';
import { createToolIndex, extractQuery } from 'toolpick';
import type { Skill } from '../../src/catalog/skill.js';
import type { Embedder } from '../../src/embedding/embedder.js';
import { dot } from '../../src/embedding/vector-math.js';
import type { Case } from '../../src/quality/cases.js';
import { documentOf } from '../../src/search/document.js';
import { KeywordIndex } from '../../src/search/keyword-index.js';
import { inWords, termsOf } from '../../src/search/terms.js';
import { topPositions } from '../../src/search/top.js';

/** The names of the ten best skills for a case. */
export type Peer = (request: Pick<Case, 'query' | 'history'>) => Promise<string[]>;

/** Embeds each text once, however many peers ask for it. */
export function remembering(embedder: Embedder): (text: string) => Promise<Float32Array> {
  const vectors = new Map<string, Promise<Float32Array>>();
  return (text) => {
    const vector = vectors.get(text) ?? embedder.embedTexts([text]).then(([only]) => only);
    vectors.set(text, vector);
    return vector;
  };
}

export async function embeddingsAlone(
  skills: Skill[],
  embed: (text: string) => Promise<Float32Array>,
): Promise<Peer> {
  const vectors = await Promise.all(
    skills.map(({ name, description }) => embed(`${inWords(name)}: ${description}`)),
  );
  return async ({ query }) => {
    const request = await embed(query);
    return topPositions(
      Float32Array.from(vectors, (vector) => dot(vector, request)),
      10,
      -1,
    ).map((at) => skills[at].name);
  };
}

export function keywordsAlone(skills: Skill[]): Peer {
  const index = new KeywordIndex(skills.map((skill) => documentOf(skill)));
  return async ({ query }) => index.search(termsOf(query), 10).best.map((at) => skills[at].name);
}

export async function toolpick(
  skills: Skill[],
  embed: (text: string) => Promise<Float32Array>,
  strategy: 'combined' | 'semantic' | 'hybrid',
): Promise<Peer> {
  const embeddingModel: EmbeddingModel = {
    specificationVersion: 'v3',
    provider: 'local',
    modelId: 'the router’s own',
    maxEmbeddingsPerCall: 256,
    supportsParallelCalls: false,
    doEmbed: async ({ values }) => ({
      embeddings: await Promise.all(values.map(async (text) => [...(await embed(text))])),
      warnings: [],
    }),
  };
  const tools: ToolSet = Object.fromEntries(
    skills.map(({ name, description, parameters = {} }) => [
      name,
      { description, inputSchema: jsonSchema(parameters) },
    ]),
  );
  const index = createToolIndex(tools, { embeddingModel, strategy });
  await index.warmUp();
  return ({ query, history = [] }) => {
    const messages = [...history, { role: 'user', content: query }] as ModelMessage[];
    return index.select(extractQuery(messages, [], 0), { maxTools: 10, adaptive: false });
  };
}
