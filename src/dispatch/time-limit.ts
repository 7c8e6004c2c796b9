import { type Context, createContext, Script } from 'node:vm';

let runner: { script: Script; context: Context } | undefined;

/** Runs code that never awaits, such as a regular expression, and stops it if it takes longer than `timeout` ms. */
export function stoppedAfter<T>(timeout: number, what: string, work: () => T): T {
  runner ??= { script: new Script('work()'), context: createContext() };
  runner.context.work = work;
  try {
    return runner.script.runInContext(runner.context, { timeout });
  } catch {
    throw new Error(`${what} took too long`);
  } finally {
    runner.context.work = undefined;
  }
}
