import { createHash } from 'node:crypto';

/** 96 bits of SHA-256: enough to name content without collisions, short enough to keep by the thousand. */
export function hashOf(content: string | NodeJS.ArrayBufferView): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 24);
}
