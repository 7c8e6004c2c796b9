import type { Effect } from '../catalog/skill.js';
import type { JsonObject } from '../common/json.js';

export const CALL_ERROR_CODES = [
  'invalid_intent_format',
  'skill_not_found',
  'invalid_arguments',
  'permission_denied',
  'approval_required',
  'request_conflict',
  'timeout',
  'outcome_unknown',
  'invalid_output',
  'skill_execution_failed',
] as const;

/**
 * Why a call failed.
 * @example
 * const isInDoubt = (code: CallErrorCode) => code === 'outcome_unknown';
 */
export type CallErrorCode = (typeof CALL_ERROR_CODES)[number];

/**
 * A call's failure, worded for the model.
 * @example
 * const describe = ({ message, hint }: CallError) => `${message} ${hint}`;
 */
export interface CallError {
  code: CallErrorCode;
  message: string;
  hint: string;
  /** With `skill_not_found`: the nearest skills that the caller may run. */
  available?: string[];
  /** When a value could not be translated: what it might mean. */
  choices?: string[];
}

/**
 * A call that waits for a person, exactly as it will run.
 * @example
 * const approve = ({ approvalId }: Waiting) => agent.decide(approvalId, { approve: true });
 */
export interface Waiting {
  approvalId: string;
  skill: string;
  arguments: JsonObject;
}

/**
 * What became of a call.
 * @example
 * const { status, summary }: Outcome = await agent.dispatch({ name: 'get_time' });
 */
export interface Outcome {
  status: 'ok' | 'error';
  /** The result in brief. */
  summary: string;
  /** When the summary was cut: `read_more_of_result` fetches the rest. */
  ref?: string;
  error?: CallError;
  /** Nothing ran, and this is the skill's mock. */
  dryRun?: true;
  /** The skill failed, for this reason, and this is what its `onFailure` answered. */
  degraded?: string;
  /** This write had already been done, and was not done again. */
  repeated?: true;
  /** The raw result, for the caller. The model never sees it. */
  debug?: { data: unknown };
}

/**
 * A call's outcome, and which call it was.
 * @example
 * const { skill, error, requestId }: CallResult = await agent.dispatch({ name: 'get_time' });
 */
export interface CallResult extends Outcome, Partial<Omit<Waiting, 'skill'>> {
  skill: string;
  operation: Effect;
  sessionId: string;
  requestId: string;
}
