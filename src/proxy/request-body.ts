import { promisify } from 'node:util';
import { brotliDecompress, unzip, zstdDecompress } from 'node:zlib';
import { SkillRouterError } from '../common/errors.js';
import { objectIn } from '../common/exact-json.js';
import type { JsonObject } from '../common/json.js';

export const MAX_PROXIED_BYTES = 64 * 2 ** 20;

const DECODERS = new Map<
  string,
  (bytes: Uint8Array, options: { maxOutputLength: number }) => Promise<Uint8Array>
>([
  ['gzip', promisify(unzip)],
  ['deflate', promisify(unzip)],
  ['br', promisify(brotliDecompress)],
  ['zstd', promisify(zstdDecompress)],
]);

/** The request's JSON. If it has none that we can read, it is the upstream server's to refuse. */
export async function decodeBody(bytes: Uint8Array, headers: Headers): Promise<JsonObject | undefined> {
  const decode = DECODERS.get(headers.get('content-encoding')?.toLowerCase() ?? '');
  try {
    const plain = decode ? await decode(bytes, { maxOutputLength: MAX_PROXIED_BYTES }) : bytes;
    return objectIn(new TextDecoder('utf-8', { fatal: true }).decode(plain));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') return undefined;
    throw new SkillRouterError(
      'too_large',
      `The body unpacks to over the limit of ${MAX_PROXIED_BYTES} bytes.`,
    );
  }
}
