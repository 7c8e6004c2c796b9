import { isObject, mapValues } from '../common/json.js';

const UNICODE_CLASS = /\\[pP]\{/;
const isRefused = (pattern: unknown) => typeof pattern === 'string' && UNICODE_CLASS.test(pattern);

/** A client's schema may be of any draft, or broken, so all of it is walked. */
function mended(given: unknown): unknown {
  if (Array.isArray(given)) return given.map(mended);
  if (!isObject(given)) return given;
  const schema = mapValues(given, mended);
  if (isObject(schema.patternProperties) && Object.keys(schema.patternProperties).some(isRefused)) {
    delete schema.patternProperties;
    schema.additionalProperties = true;
  }
  if (!isRefused(schema.pattern)) return schema;
  const { pattern, description, ...rest } = schema;
  return { ...rest, description: [description, `It must match /${pattern}/u.`].filter(Boolean).join(' ') };
}

/** OpenAI refuses a whole request for one pattern with `\p{…}` in it, so such a pattern is moved to the description. */
export function withPortablePatterns<T>(schema: T): T {
  return isRefused(JSON.stringify(schema)) ? (mended(schema) as T) : schema;
}
