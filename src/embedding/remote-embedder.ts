import type { Embedder, LoadOptions } from './embedder.js';
import { meanDirection } from './vector-math.js';

/** An OpenAI-compatible embeddings endpoint. */
export interface EmbeddingEndpoint {
  baseURL: string;
  model: string;
  apiKey?: string;
}

/** Servers commonly fail on more than 512 tokens. Bytes bound the tokens of English and Chinese alike. */
const MAX_BYTES = 1200;
const REQUEST_TIMEOUT_MS = 5000;
const BATCH_TIMEOUT_MS = 120_000;

export async function openRemoteEmbedder(
  { baseURL, model, apiKey }: EmbeddingEndpoint,
  { signal }: LoadOptions,
): Promise<Embedder> {
  const { OpenAI } = await import('openai');
  // Left unset, these would be read from the environment, and the LLM's credentials sent to this host.
  const client = new OpenAI({ baseURL, apiKey: apiKey || 'none', organization: null, project: null });

  async function embed(texts: readonly string[], timeoutMs: number): Promise<Float32Array[]> {
    const fit = (text: string) =>
      text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(MAX_BYTES)).read);
    const { data } = await client.embeddings.create(
      { model, input: texts.map(fit), encoding_format: 'float' },
      { signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]) },
    );
    const isVector = ({ embedding }: (typeof data)[number]) =>
      embedding?.length > 0 && embedding.every(Number.isFinite);
    if (data?.length !== texts.length || !data.every(isVector)) {
      throw new Error(`${baseURL} did not return one vector for each text`);
    }
    return data
      .sort((a, b) => a.index - b.index)
      .map((item) => meanDirection([Float32Array.from(item.embedding)]));
  }

  const [probe] = await embed(['probe'], BATCH_TIMEOUT_MS);
  return {
    id: `${model}@${baseURL} ${probe.length}`,
    batchSize: 16,
    async embedRequest(parts) {
      const [whole, ...rest] = await embed(
        parts.length > 1 ? [parts.join(' '), ...parts] : parts,
        REQUEST_TIMEOUT_MS,
      );
      return { whole, parts: parts.length > 1 ? rest : [whole] };
    },
    embedTexts: (texts) => embed(texts, BATCH_TIMEOUT_MS),
    async close() {},
  };
}
