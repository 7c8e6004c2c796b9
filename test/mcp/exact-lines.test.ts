import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { exactLines } from '../../src/common/exact-stream.js';

it('quotes long integers and keeps the rest, wherever the chunks end', async () => {
  const bytes = [...Buffer.from('{"名": 1234567890123456789}\n[1]\n')].map((byte) => Buffer.of(byte));
  expect(await text(Readable.from(bytes).pipe(exactLines()))).toBe('{"名": "1234567890123456789"}\n[1]\n');
});

it('does not hold a line that never ends', () => {
  const lines = exactLines();
  for (let count = 0; count < 11; count++) lines.write(Buffer.alloc(2 ** 20, 'a'));
  expect(lines.read()?.length).toBe(11 * 2 ** 20);
});
