import type { JsonObject } from '../common/json.js';
import { version } from '../common/package.js';
import { CALL_ERROR_CODES } from '../dispatch/call-result.js';
import type { Route } from './route.js';

const [text, number, flag, object] = ['string', 'number', 'boolean', 'object'].map((type) => ({ type }));
const listOf = (items: JsonObject) => ({ type: 'array', items });
const record = (always: JsonObject, sometimes: JsonObject = {}) => ({
  type: 'object',
  properties: { ...always, ...sometimes },
  required: Object.keys(always),
});

const ids = { sessionId: text, requestId: text };
const waiting = { approvalId: text, skill: text, arguments: object };
const named = { name: text, description: text };
const callError = record(
  { code: { enum: CALL_ERROR_CODES }, message: text, hint: text },
  { available: listOf(text), choices: listOf(text) },
);
const call = record(
  {
    skill: text,
    operation: { enum: ['none', 'read', 'write'] },
    status: { enum: ['ok', 'error'] },
    summary: text,
    ...ids,
  },
  { ...waiting, error: callError, ref: text, dryRun: flag, degraded: text, repeated: flag, debug: object },
);

const finishReason = { enum: ['stop', 'length', 'content_filter', 'max_steps', 'approval', 'error'] };
const usage = record({
  inputTokens: number,
  cachedInputTokens: number,
  outputTokens: number,
  totalTokens: number,
});

export const RESULTS = {
  route: record(
    {
      candidates: listOf(record({ ...named, score: number }, { evidence: object })),
      fallback: record(named),
      tools: listOf(object),
      confidence: number,
      noMatch: flag,
    },
    { degraded: text },
  ),
  call,
  chat: record(
    { reply: text, finishReason, calls: listOf(call), usage, ...ids },
    { ...waiting, plan: object, status: text },
  ),
  workflow: record(
    { status: { enum: ['ok', 'error', 'waiting', 'outcome_unknown'] }, steps: listOf(call), ...ids },
    { ...waiting, result: {}, error: callError },
  ),
};

const json = (schema: JsonObject) => ({ content: { 'application/json': { schema } } });

/** Request bodies are described by the very schemas that check them. */
export function openApiDocument(routes: readonly Route[]): JsonObject {
  const paths: Record<string, JsonObject> = {};
  for (const { method, path, summary, access, body, result = object } of routes) {
    const template = path.replace(':id', '{id}');
    const streamed = path === '/chat' && { 'text/event-stream': {} };
    paths[template] = {
      ...paths[template],
      [method.toLowerCase()]: {
        summary,
        ...(access === 'anyone' && { security: [] }),
        ...(access === 'operator' && { description: 'Needs an operator’s key.' }),
        ...(template !== path && { parameters: [{ name: 'id', in: 'path', required: true, schema: text }] }),
        ...(body && { requestBody: { required: true, ...json(body.schema) } }),
        responses: {
          200: { description: 'The result.', content: { ...json(result).content, ...streamed } },
          default: {
            description: 'The request was refused.',
            ...json(
              record({ error: record({ code: text, message: text }, { ...ids, calls: listOf(call) }) }),
            ),
          },
        },
      },
    };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'skill-router', version },
    components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
    security: [{ key: [] }],
    paths,
  };
}
