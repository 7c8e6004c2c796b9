import { isObject, type JsonObject } from '../common/json.js';
import { mapSubschemas } from './normalise-schema.js';

const UNICODE_CLASS = /\\[pP]\{/;
const isRefused = (pattern: unknown) => typeof pattern === 'string' && UNICODE_CLASS.test(pattern);

function mended(given: unknown): JsonObject {
  if (!isObject(given)) return given as JsonObject;
  const schema = mapSubschemas(given, mended);
  if (Array.isArray(given.items)) schema.items = given.items.map(mended);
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
