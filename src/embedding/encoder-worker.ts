import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../common/errors.js';
import type { Encoded } from './encoder.js';
import { type Gate, throughGate } from './exit-gate.js';
import type { ModelFiles } from './model-files.js';
import { type Baton, loadInWorker } from './runtime-handover.js';

export interface EncoderJob {
  /** Texts, or requests in parts. Batching changes int8 vectors, so they are run one by one. */
  inputs: readonly (string | readonly string[])[];
  /** No other job has been under way for a while. */
  isAlone: boolean;
}
export type EncoderReply = { result: Encoded[] } | { error: string };

const { baton, gate, ...files } = workerData as ModelFiles & { baton: Baton; gate: Gate };
loadInWorker(baton, () => parentPort?.postMessage('load'));
const encode = await throughGate(gate, async () => (await import('./encoder.js')).loadEncoder(files));

async function answer({ inputs, isAlone }: EncoderJob): Promise<void> {
  try {
    const result: Encoded[] = [];
    for (const input of inputs) result.push(await throughGate(gate, () => encode(input, isAlone)));
    parentPort?.postMessage(
      { result },
      result.map(({ values }) => values.buffer),
    );
  } catch (error) {
    parentPort?.postMessage({ error: messageOf(error) });
  }
}

// Replies keep the order of jobs. Terminating a worker during inference aborts the process, so it stops itself.
let finished: Promise<unknown> = Promise.resolve();
parentPort?.on('message', (job: EncoderJob | 'stop') => {
  finished = finished.then(() => (job === 'stop' ? parentPort?.close() : answer(job)));
});
