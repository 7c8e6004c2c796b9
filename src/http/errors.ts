import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type ErrorCode, SkillRouterError } from '../common/errors.js';

const STATUSES: Record<ErrorCode, ContentfulStatusCode> = {
  invalid_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  request_conflict: 409,
  too_large: 413,
  invalid_catalog: 500,
  invalid_config: 500,
  llm_failed: 502,
  llm_not_configured: 503,
  model_unavailable: 503,
  store_unavailable: 503,
  overloaded: 503,
  closed: 503,
};

/** Only our own errors are shown: any other may hold what a client should not see. */
export function describeError(error: unknown) {
  if (!(error instanceof SkillRouterError)) {
    const internal = { code: 'internal', message: 'Something went wrong. The log has the cause.' };
    return { status: 500 as const, body: { error: internal } };
  }
  const { code, message, requestId, sessionId, calls } = error;
  return { status: STATUSES[code], body: { error: { code, message, requestId, sessionId, calls } } };
}
