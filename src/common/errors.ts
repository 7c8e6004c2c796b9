import type { CallResult } from '../dispatch/call-result.js';

/**
 * The kind of a `SkillRouterError`.
 * @example
 * const mayRetry = (code: ErrorCode) => code === 'store_unavailable' || code === 'llm_failed';
 */
export type ErrorCode =
  | 'invalid_request'
  | 'invalid_catalog'
  | 'invalid_config'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'request_conflict'
  | 'too_large'
  | 'overloaded'
  | 'model_unavailable'
  | 'store_unavailable'
  | 'llm_not_configured'
  | 'llm_failed'
  | 'closed';

/**
 * A caller's mistake or an outage. A skill's failure is not one of these: it is returned as data.
 * @example
 * const codeOf = (error: unknown) => (error instanceof SkillRouterError ? error.code : 'other');
 */
export class SkillRouterError extends Error {
  override readonly name = 'SkillRouterError';
  /** If a chat or a workflow had begun: the id to retry it with, so that no write is repeated. */
  declare requestId?: string;
  declare sessionId?: string;
  /** The calls that a chat had made by then. */
  declare calls?: CallResult[];

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The error, saying how far its request had got. A copy, because one outage can fail many requests with one error. */
export function withProgress(
  error: unknown,
  progress: Pick<SkillRouterError, 'requestId' | 'sessionId' | 'calls'>,
  advice = '',
): unknown {
  if (!(error instanceof SkillRouterError)) return error;
  const copy = new SkillRouterError(error.code, error.message + advice, { cause: error.cause });
  return Object.assign(copy, error, progress);
}

/** We cannot go on just now, through no fault of the request, so nothing about it should be recorded as final. */
export function isOutage(error: unknown): boolean {
  return error instanceof SkillRouterError && (error.code === 'store_unavailable' || error.code === 'closed');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
