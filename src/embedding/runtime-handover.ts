import { requireNow } from '../common/package.js';

/*
 * ONNX Runtime 1.17's addon keeps one process-wide reference, owned by the thread that loaded it last, and each
 * load frees the one before. If that owner has exited, or is running, the heap is corrupted. So the owner stands
 * still during every load, and the main thread takes the reference back as soon as a worker has loaded.
 */

const ADDON = `onnxruntime-node/bin/napi-v3/${process.platform}/${process.arch}/onnxruntime_binding.node`;
const [WAITING, WORKER_LOADS, MAIN_LOADS, DONE] = [0, 1, 2, 3];
/** A load takes milliseconds. This only keeps a worker that died during one from freezing the main thread. */
const PATIENCE_MS = 5000;

export type Baton = Int32Array<SharedArrayBuffer>;

export const newBaton = (): Baton => new Int32Array(new SharedArrayBuffer(4));

function pass(baton: Baton, turn: number): void {
  Atomics.store(baton, 0, turn);
  Atomics.notify(baton, 0);
}

/** In the worker. `ask` must lead the main thread to call `letWorkerLoad`. */
export function loadInWorker(baton: Baton, ask: () => void): void {
  ask();
  Atomics.wait(baton, 0, WAITING);
  try {
    requireNow(ADDON);
  } finally {
    pass(baton, MAIN_LOADS);
    Atomics.wait(baton, 0, MAIN_LOADS);
  }
}

export function letWorkerLoad(baton: Baton): void {
  pass(baton, WORKER_LOADS);
  Atomics.wait(baton, 0, WORKER_LOADS, PATIENCE_MS);
  try {
    process.dlopen({ exports: {} }, requireNow.resolve(ADDON));
  } catch {
    // The worker has failed to load it too, and reports why.
  }
  pass(baton, DONE);
}
