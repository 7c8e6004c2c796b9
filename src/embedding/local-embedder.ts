import { CacheCheck } from './cache-check.js';
import type { Embedder, LoadOptions } from './embedder.js';
import { locateModel } from './model-files.js';
import { splitRows } from './vector-math.js';
import { WorkerPool } from './worker-pool.js';

/** Runs a model, given by hub name or folder, in worker threads. */
export async function openLocalEmbedder(model: string, options: LoadOptions): Promise<Embedder> {
  const check = new CacheCheck('trusting');
  const pool = await startPool(model, check, options).catch((error: unknown) => {
    if (!check.hasDoubts) throw error;
    return startPool(model, new CacheCheck('strict'), options);
  });
  return {
    id: pool.files.id,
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

/** It waits for the model to load only when that is the one way to tell whether its files are whole. */
async function startPool(model: string, check: CacheCheck, options: LoadOptions): Promise<WorkerPool> {
  const pool = new WorkerPool(await locateModel(model, check, options));
  if (!check.hasDoubts) return pool;
  try {
    const [{ values }] = await pool.run(['probe'], 'background');
    if (!values.every(Number.isFinite)) throw new Error('its vectors are not numbers');
  } catch (error) {
    await pool.close();
    throw error;
  }
  await check.acceptAll();
  return pool;
}
