import type { Embedder, LoadOptions } from './embedder.js';
import { locateModel } from './model-files.js';
import { splitRows } from './vector-math.js';
import { WorkerPool } from './worker-pool.js';

/** Runs a model, given by hub name or folder, in worker threads. */
export async function openLocalEmbedder(model: string, options: LoadOptions): Promise<Embedder> {
  const files = await locateModel(model, options);
  const pool = new WorkerPool(files);
  return {
    id: files.id,
    batchSize: 2,
    async embedRequest(parts) {
      const [{ values, dimensions }] = await pool.run([parts], 'urgent');
      const [whole, ...rest] = splitRows(values, dimensions);
      return { whole, parts: rest.slice(0, parts.length), words: rest.slice(parts.length) };
    },
    embedTexts: async (texts) => (await pool.run(texts, 'background')).map(({ values }) => values),
    close: () => pool.close(),
  };
}
