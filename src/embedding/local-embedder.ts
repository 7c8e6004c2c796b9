import type { Embedder, LoadOptions } from './embedder.js';
import { locateModel } from './model-files.js';
import { WorkerPool } from './worker-pool.js';

/** Runs a model, given by hub name or folder, in worker threads. */
export async function openLocalEmbedder(model: string, options: LoadOptions): Promise<Embedder> {
  const files = await locateModel(model, options);
  const pool = new WorkerPool(files);
  return {
    id: files.id,
    batchSize: 2,
    embedRequest: async (parts) => (await pool.run([parts], 'urgent'))[0],
    embedTexts: async (texts) => (await pool.run(texts, 'background')).map(({ whole }) => whole),
    close: () => pool.close(),
  };
}
