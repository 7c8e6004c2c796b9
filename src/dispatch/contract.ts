import type { Effect } from '../catalog/skill.js';
import { objectSchema, Shape } from '../common/shape.js';

export type CallErrorCode =
  | 'invalid_intent_format'
  | 'skill_not_found'
  | 'invalid_arguments'
  | 'permission_denied'
  | 'approval_required'
  | 'request_conflict'
  | 'timeout'
  | 'outcome_unknown'
  | 'invalid_output'
  | 'skill_execution_failed';

export interface DispatchRequest {
  name: string;
  /** An object, or the model's raw string. */
  arguments?: unknown;
  sessionId?: string;
  requestId?: string;
}

export interface CallResult {
  skill: string;
  operation: Effect;
  status: 'ok' | 'error';
  /** The result in brief. */
  summary: string;
  error?: { code: CallErrorCode; message: string; hint: string };
  /** The raw result, for the caller. The model never sees it. */
  debug?: { data: unknown };
  sessionId: string;
  requestId: string;
}

/** Why a call did not succeed. It ends up in the result, for the model to read. */
export class CallFailure extends Error {
  constructor(
    readonly code: CallErrorCode,
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

/** What the model reads of a result. */
export function forModel({ debug, sessionId, requestId, ...visible }: CallResult): string {
  return JSON.stringify(visible);
}

const id = { type: 'string', minLength: 1, maxLength: 256, pattern: '^\\P{Cc}*$' };
export const requestFields = { sessionId: id, requestId: id };

export const dispatchRequest = new Shape<DispatchRequest>(
  'The request',
  objectSchema({ name: { type: 'string', maxLength: 1024 }, arguments: {}, ...requestFields }, ['name']),
);
