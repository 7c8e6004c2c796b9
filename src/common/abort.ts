import { SkillRouterError } from './errors.js';
import { isObject } from './json.js';

/** The result of `work`, unless `signal` is aborted first: then its reason is thrown, and `work` is not waited for. */
export function unlessAborted<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work();
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort);
    work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

/** A request and its signal, apart. JSON cannot hold a signal, so any other value is left for validation to refuse. */
export function takeSignal<T extends { signal?: AbortSignal }>(request: T): [T, AbortSignal | undefined] {
  if (!isObject(request)) return [request, undefined];
  const { signal, ...rest } = request;
  return signal === undefined || signal instanceof AbortSignal ? [rest as T, signal] : [request, undefined];
}

/** Stops a request between two steps. It counts as an outage, so that a retry carries on from there. */
export function stopIfAborted(signal?: AbortSignal): void {
  if (signal?.aborted) throw new SkillRouterError('closed', 'The request was aborted.');
}
