import type { Effect } from '../catalog/skill.js';
import type { JsonObject } from '../common/json.js';
import { objectSchema, Shape } from '../common/shape.js';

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
export type CallErrorCode = (typeof CALL_ERROR_CODES)[number];

/** What every request that can run a skill may say. */
export interface RequestOptions {
  sessionId?: string;
  requestId?: string;
  /** Validate, run nothing, and return each skill's `mock`. */
  dryRun?: boolean;
  /** The user's, as an IANA name. */
  timeZone?: string;
  /** Facts for skills and workflows to read, such as `user`, `project` and `settings`. */
  session?: JsonObject;
  /** In the library: rejects with the signal's reason, and begins nothing more. A write that has begun is finished. */
  signal?: AbortSignal;
}

export interface DispatchRequest extends RequestOptions {
  name: string;
  /** An object, or the model's raw string. */
  arguments?: unknown;
}

export interface CallError {
  code: CallErrorCode;
  message: string;
  hint: string;
  /** With `skill_not_found`: the nearest skills that the caller may run. */
  available?: string[];
  /** When a value could not be translated: what it might mean. */
  choices?: string[];
}

/** A call that waits for a person, exactly as it will run. */
export interface Waiting {
  approvalId: string;
  skill: string;
  arguments: JsonObject;
}

/** What became of a call. */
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

export interface CallResult extends Outcome, Partial<Omit<Waiting, 'skill'>> {
  skill: string;
  operation: Effect;
  sessionId: string;
  requestId: string;
}

/** Why a call did not succeed. It ends up in the result, for the model to read. */
export class CallFailure extends Error {
  constructor(
    readonly code: CallErrorCode,
    message: string,
    readonly hint: string,
    readonly details: Pick<CallError, 'available' | 'choices'> & {
      waiting?: Waiting;
      noEffect?: boolean;
      cause?: unknown;
    } = {},
  ) {
    super(message);
  }
}

/** What the model reads of a result. It must never see an approval's id. */
export function forModel({
  debug,
  sessionId,
  requestId,
  approvalId,
  arguments: _,
  ...visible
}: CallResult): string {
  return JSON.stringify(visible);
}

/** The call was, or held, a write that may or may not have happened. */
export const isUnknown = ({ operation, error }: CallResult) =>
  error?.code === 'outcome_unknown' || (error?.code === 'timeout' && operation === 'write');

export function waitingOf({ approvalId, skill, arguments: args }: Partial<Waiting>): Waiting | undefined {
  return approvalId && skill && args ? { approvalId, skill, arguments: args } : undefined;
}

export const identifier = { type: 'string', minLength: 1, maxLength: 256, pattern: '^[^\\x00-\\x1f]*$' };
export const requestFields = {
  sessionId: identifier,
  requestId: identifier,
  dryRun: { type: 'boolean' },
  timeZone: { type: 'string', maxLength: 64 },
  session: { type: 'object' },
};

export const dispatchRequest = new Shape<DispatchRequest>(
  'The request',
  objectSchema({ name: { type: 'string', maxLength: 1024 }, arguments: {}, ...requestFields }, ['name']),
);

export const decisionRequest = new Shape<{ approve: boolean }>(
  'The request',
  objectSchema({ approve: { type: 'boolean' } }, ['approve']),
);

/** A person's word on a write that timed out, failed, or whose process died. */
export interface Settlement {
  requestId: string;
  /** The step's id, as the trace gives it. A plain dispatch has none. */
  step?: string;
  happened: boolean;
  /** Its result, if later steps need it. */
  data?: unknown;
}

/** A call to a `confirm` skill, as it would run. */
export interface Proposal {
  skill: string;
  arguments: JsonObject;
  sessionId: string;
  requestId: string;
}

/** Asked before each call to a `confirm` skill. Only `true` approves. */
export type Approve = (proposal: Proposal) => boolean | Promise<boolean>;
