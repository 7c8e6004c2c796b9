import { createHash } from 'node:crypto';
import { isObject } from './json.js';

/** 96 bits of SHA-256: enough to name content without collisions, short enough to keep by the thousand. */
export function hashOf(content: string | NodeJS.ArrayBufferView): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 24);
}

/** The same for the same JSON, whatever the order of its fields. */
export function hashOfValue(value: unknown): string {
  const sorted = (_: string, part: unknown) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  return hashOf(JSON.stringify(value, sorted));
}
