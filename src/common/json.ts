/**
 * An object that can be written as JSON.
 * @example
 * const session: JsonObject = { project: 'north' };
 */
export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function mapValues<In, Out>(
  object: Record<string, In>,
  transform: (value: In, key: string) => Out,
): Record<string, Out> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, transform(value, key)]));
}

export function toArray<T>(value: T | readonly T[] | undefined): T[] {
  return value === undefined ? [] : Array.isArray(value) ? [...value] : [value as T];
}

export const MAX_DEPTH = 64;

export function fitsDepth(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (depth <= 0) return false;
  if (Array.isArray(value)) return value.every((item) => fitsDepth(item, depth - 1));
  for (const key in value) if (!fitsDepth((value as JsonObject)[key], depth - 1)) return false;
  return true;
}

const SMALL_VALUES = 2000;
const CHARACTERS_A_VALUE = 50;

/** Whether a value is small enough for checks that spend much on each part. It looks no further than it must. */
export function isSmall(value: unknown): boolean {
  let room = SMALL_VALUES;
  const waiting = [value];
  while (waiting.length > 0 && room >= 0) {
    const part = waiting.pop();
    if (typeof part === 'string') room -= part.length / CHARACTERS_A_VALUE;
    if (typeof part !== 'object' || part === null) continue;
    const children: unknown[] = Array.isArray(part) ? part : Object.values(part);
    room -= children.length;
    if (room >= 0) waiting.push(...children);
  }
  return room >= 0;
}

/** As an assignment, but a field named `__proto__` is a field like any other. */
export function setField(object: JsonObject, key: string, value: unknown): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

export function isPlainObject(value: unknown): value is JsonObject {
  return isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** A copy of the lists and plain objects in `value`, with `leafOf` applied to all else. */
export function copyJson(
  value: unknown,
  leafOf: (leaf: unknown) => unknown = (leaf) => leaf,
  keysOf: (object: JsonObject) => string[] = Object.keys,
): unknown {
  if (Array.isArray(value)) return value.map((item) => copyJson(item, leafOf, keysOf));
  if (!isPlainObject(value)) return leafOf(value);
  const copy: JsonObject = {};
  for (const key of keysOf(value)) setField(copy, key, copyJson(value[key], leafOf, keysOf));
  return copy;
}

/** The same text for equal values, whatever the order of their fields. */
export const sortedJson = (value: unknown) =>
  JSON.stringify(copyJson(value, undefined, (object) => Object.keys(object).sort()));
