import type { APIError } from 'openai';
import type { Embedder, LoadOptions } from './embedder.js';
import { meanDirection } from './vector-math.js';

/**
 * An OpenAI-compatible embeddings endpoint.
 * @example
 * const model: EmbeddingEndpoint = { baseURL: 'http://127.0.0.1:11434/v1', model: 'nomic-embed-text' };
 */
export interface EmbeddingEndpoint {
  baseURL: string;
  model: string;
  apiKey?: string;
}

/** Servers commonly fail on more than 512 tokens. Bytes bound the tokens of English and Chinese alike. */
const MAX_BYTES = 1200;
const REQUEST_TIMEOUT_MS = 5000;
const BATCH_TIMEOUT_MS = 120_000;
/** How servers answer a batch that is too large for them. */
const REFUSALS = [400, 413, 422];

type Embed = (texts: readonly string[], timeoutMs: number) => Promise<Float32Array[]>;

class WrongAnswer extends Error {}

/** No endpoint says how many texts it takes at once, so a refused batch is halved, and the size that works is kept. */
function withinBatchLimit(embedBatch: Embed): Embed {
  let limit = Number.POSITIVE_INFINITY;

  async function embed(texts: readonly string[], timeoutMs: number, size = limit): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    while (vectors.length < texts.length) {
      const batch = texts.slice(vectors.length, vectors.length + Math.min(size, limit));
      try {
        vectors.push(...(await embedBatch(batch, timeoutMs)));
      } catch (error) {
        const isRefused = error instanceof WrongAnswer || REFUSALS.includes((error as APIError).status ?? 0);
        if (!isRefused || batch.length === 1) throw error;
        const half = Math.ceil(batch.length / 2);
        vectors.push(...(await embed(batch, timeoutMs, half)));
        // Only now is it known that the size was at fault, and not one of the texts.
        limit = Math.min(limit, half);
      }
    }
    return vectors;
  }
  return embed;
}

export async function openRemoteEmbedder(
  { baseURL, model, apiKey }: EmbeddingEndpoint,
  { signal }: LoadOptions,
): Promise<Embedder> {
  const { OpenAI } = await import('openai');
  // The client takes the LLM's headers from the environment, and no option stops it, so all that it sets are replaced.
  const headers = {
    accept: 'application/json',
    authorization: `Bearer ${apiKey || 'none'}`,
    'content-type': 'application/json',
  };
  const client = new OpenAI({
    baseURL,
    apiKey: 'none',
    fetch: (url, init) => fetch(url, { ...init, headers }),
  });

  const embed = withinBatchLimit(async (texts, timeoutMs) => {
    const fit = (text: string) =>
      text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(MAX_BYTES)).read);
    const { data } = await client.embeddings.create(
      { model, input: texts.map(fit), encoding_format: 'float' },
      { signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]) },
    );
    const isVector = ({ embedding }: (typeof data)[number]) =>
      embedding?.length > 0 && embedding.every(Number.isFinite);
    if (data?.length !== texts.length || !data.every(isVector)) {
      throw new WrongAnswer(`${baseURL} did not return one vector for each text`);
    }
    return data
      .sort((a, b) => a.index - b.index)
      .map((item) => meanDirection([Float32Array.from(item.embedding)]));
  });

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
