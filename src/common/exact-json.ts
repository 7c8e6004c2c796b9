import { randomUUID } from 'node:crypto';
import { copyJson, isObject, type JsonObject } from './json.js';
import { checkSize, replaceLongNumbers } from './json-scan.js';

const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');
/** An id that has been rounded is next to never this round. An amount, such as 5e18, often is. */
const DIGITS_OF_A_ROUND_NUMBER = 10;

/** Keeps numbers that a double would round, such as a 64-bit seed, for `stringifyExactly` to write back. */
export function parseExactly(text: string): unknown {
  checkSize(text);
  return JSON.parse(
    replaceLongNumbers(text, (token) => (String(Number(token)) === token ? token : `"${MARK}${token}"`)),
  );
}

/** The JSON object in `text`, parsed exactly, if that is what it holds. */
export function objectIn(text: string): JsonObject | undefined {
  try {
    const value = parseExactly(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const stringifyExactly = (value: unknown) => JSON.stringify(value).replace(MARKED, '$1');

/** The digits of an integer that a double cannot be trusted to hold, such as a 64-bit id. */
export const isLongInteger = (text: string) =>
  /^[+-]?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text));

export const isRound = (digits: string) =>
  !/[1-9]/.test(digits.replace(/^\D/, '').slice(DIGITS_OF_A_ROUND_NUMBER));

/** A number that may have been a longer integer once. Past 64 bits, it is taken for a measure unless `limit` says more. */
export function mayBeRounded(value: unknown, limit = 2 ** 64): boolean {
  if (typeof value !== 'number') return false;
  const size = Math.abs(value);
  return (
    size > Number.MAX_SAFE_INTEGER &&
    size <= limit &&
    Number(size.toPrecision(DIGITS_OF_A_ROUND_NUMBER)) !== size
  );
}

/** The same JSON, with each integer that a double cannot be trusted to hold, such as a 64-bit id, made a string. */
export function quoteLongIntegers(text: string): string {
  return replaceLongNumbers(text, (token) => (isLongInteger(token) ? `"${token}"` : token));
}

/** Parses JSON from outside: within the limits on its size, and with long integers as strings of their digits. */
export function parseJson(text: string): unknown {
  checkSize(text);
  return JSON.parse(quoteLongIntegers(text));
}

/** A bigint as `parseJson` would have read it. */
export const fromBigInt = (value: bigint) =>
  Number.isSafeInteger(Number(value)) ? Number(value) : String(value);

function holdsBigInt(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'bigint';
  return (Array.isArray(value) ? value : Object.values(value)).some(holdsBigInt);
}

/** A library caller's request as it would have come over HTTP, so that it can be stored. */
export function withoutBigInts<T>(value: T): T {
  if (!holdsBigInt(value)) return value;
  return copyJson(value, (leaf) => (typeof leaf === 'bigint' ? fromBigInt(leaf) : leaf)) as T;
}

/** `JSON.stringify`, with a bigint as its digits unless `change` says otherwise. A replacer is slow, so it comes second. */
export function stringifyAny(value: unknown, change: (value: bigint) => unknown = String): string {
  try {
    return JSON.stringify(value) ?? 'null';
  } catch {
    return JSON.stringify(value, (_, part: unknown) => (typeof part === 'bigint' ? change(part) : part));
  }
}
