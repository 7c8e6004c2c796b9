import { isObject, type JsonObject } from '../common/json.js';

/**
 * Tokens, as the LLM's server counted them.
 * @example
 * const { inputTokens, outputTokens }: Usage = (await agent.chat({ message: 'Hello.' })).usage;
 */
export interface Usage {
  /** Cached ones included. */
  inputTokens: number;
  cachedInputTokens: number;
  outputTokens: number;
  totalTokens: number;
}

export function usageOf(input: unknown, cached: unknown, output: unknown): Usage {
  const [inputTokens, cachedInputTokens, outputTokens] = [input, cached, output].map((n) => Number(n) || 0);
  return { inputTokens, cachedInputTokens, outputTokens, totalTokens: inputTokens + outputTokens };
}

function add(a: unknown, b: unknown): unknown {
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  if (Array.isArray(a) && Array.isArray(b)) return [...a, ...b];
  if (!isObject(a) || !isObject(b)) return b ?? a;
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((key) => [key, add(a[key], b[key])]));
}

/** Adds up reports of usage field by field, so it serves any provider's shape, and ours. */
export function totalUsage<T extends Usage | JsonObject>(reports: readonly (T | undefined)[]): T | undefined {
  return reports.reduce<unknown>(add, undefined) as T | undefined;
}
