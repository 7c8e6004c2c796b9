import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

export async function readText(path: string): Promise<string> {
  return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
}

/** SHA-256, in hex. */
export async function checksumOf(chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

export function checksumOfFile(path: string): Promise<string> {
  return checksumOf(createReadStream(path, { highWaterMark: 2 ** 20 }));
}

/** By then, whoever was writing a temporary file has been killed. */
const ABANDONED_AFTER_MS = 3_600_000;

async function removeAbandoned(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    const file = join(dirname(path), name);
    const isTemporary =
      name.startsWith(basename(path)) && /^\.[\da-f-]{36}\.tmp$/.test(name.slice(basename(path).length));
    if (isTemporary && (await stat(file)).mtimeMs < Date.now() - ABANDONED_AFTER_MS) await rm(file);
  }
}

/** Has `write` fill a temporary file, then renames it, so that `path` is never seen half written. */
export async function replaceFile(path: string, write: (temporary: string) => Promise<unknown>) {
  const temporary = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  await removeAbandoned(path).catch(() => undefined);
  try {
    await write(temporary);
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}
