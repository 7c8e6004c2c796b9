/*
 * An exiting process terminates its workers, and ONNX Runtime aborts the process if its thread is terminated during a
 * call. So each worker passes a gate to use the runtime. On exit the main thread shuts the gates, and waits for the
 * calls under way.
 */

const [IS_SHUT, IS_BUSY] = [0, 1];
/** The longest call loads a model. This only keeps a worker that died during one from holding the exit for ever. */
const PATIENCE_MS = 30_000;

export type Gate = Int32Array<SharedArrayBuffer>;

const gates = new Set<Gate>();

function shutGates(): void {
  for (const gate of gates) Atomics.store(gate, IS_SHUT, 1);
  for (const gate of gates) Atomics.wait(gate, IS_BUSY, 1, PATIENCE_MS);
}

/** In the main thread, for a new worker. Call `removeGate` when that has ended. */
export function addGate(): Gate {
  // Ahead of other listeners, since one that calls `process.exit()` skips the rest.
  if (gates.size === 0) process.prependListener('exit', shutGates);
  const gate = new Int32Array(new SharedArrayBuffer(8));
  gates.add(gate);
  return gate;
}

export function removeGate(gate: Gate): void {
  gates.delete(gate);
  if (gates.size === 0) process.off('exit', shutGates);
}

/** In the worker, one call at a time. Once the process is exiting, it never returns. */
export async function throughGate<T>(gate: Gate, useRuntime: () => Promise<T>): Promise<T> {
  Atomics.store(gate, IS_BUSY, 1);
  try {
    if (!Atomics.load(gate, IS_SHUT)) return await useRuntime();
  } finally {
    Atomics.store(gate, IS_BUSY, 0);
    Atomics.notify(gate, IS_BUSY);
  }
  return new Promise(() => {});
}
