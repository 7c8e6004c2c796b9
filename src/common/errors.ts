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

/** A caller's mistake or an outage. A skill's failure is not one of these: it is returned as data. */
export class SkillRouterError extends Error {
  override readonly name = 'SkillRouterError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
