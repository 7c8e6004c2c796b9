import { messageOf, SkillRouterError } from '../common/errors.js';
import { parseJson, quoteLongIntegers } from '../common/exact-json.js';
import { checkSize } from '../common/json-scan.js';
import { checkNesting } from '../common/shape.js';

export const MAX_BODY_BYTES = 8 * 2 ** 20;

export async function readBody(request: Request, limit = MAX_BODY_BYTES): Promise<Uint8Array> {
  const tooLarge = () => new SkillRouterError('too_large', `The body is over the limit of ${limit} bytes.`);
  const declared = request.headers.get('content-length');
  if (Number(declared) > limit) throw tooLarge();
  if (declared !== null) return new Uint8Array(await request.arrayBuffer());

  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (size > limit) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function parseBody(body: Uint8Array): unknown {
  let value: unknown;
  try {
    value = parseJson(new TextDecoder('utf-8', { fatal: true }).decode(body) || '{}');
  } catch (error) {
    if (error instanceof SkillRouterError) throw error;
    throw new SkillRouterError('invalid_request', `The body must be JSON, in UTF-8: ${messageOf(error)}`);
  }
  checkNesting(value);
  return value;
}

/** A request for a handler that parses the body itself: within our limits, and with long integers quoted. */
export async function exactRequest(request: Request): Promise<Request> {
  if (request.method !== 'POST') return request;
  const text = new TextDecoder().decode(await readBody(request));
  checkSize(text);
  const headers = new Headers(request.headers);
  headers.delete('content-length');
  return new Request(request.url, {
    method: 'POST',
    headers,
    signal: request.signal,
    body: quoteLongIntegers(text),
  });
}
