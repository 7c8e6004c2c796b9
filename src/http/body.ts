import { messageOf, SkillRouterError } from '../common/errors.js';
import { checkNesting } from '../common/shape.js';

const MAX_BODY_BYTES = 8 * 2 ** 20;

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
    value = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body) || '{}');
  } catch (error) {
    throw new SkillRouterError('invalid_request', `The body must be JSON, in UTF-8: ${messageOf(error)}`);
  }
  checkNesting(value);
  return value;
}
