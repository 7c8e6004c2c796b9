import type { JsonObject } from '../common/json.js';
import { objectSchema, Shape } from '../common/shape.js';
import type { CallError, CallErrorCode, CallResult, Waiting } from './call-result.js';

/**
 * What every request that can run a skill may say.
 * @example
 * const options: RequestOptions = { requestId: 'order-17', signal: AbortSignal.timeout(5000) };
 */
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

/**
 * What `agent.dispatch` takes.
 * @example
 * const request: DispatchRequest = { name: 'get_weather', arguments: { city: 'Oslo' } };
 */
export interface DispatchRequest extends RequestOptions {
  name: string;
  /** An object, or the model's raw string. */
  arguments?: unknown;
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

/**
 * A person's word on a write that timed out, failed, or whose process died.
 * @example
 * const settlement: Settlement = { requestId: 'order-17', step: 'charge', happened: true };
 */
export interface Settlement {
  requestId: string;
  /** The step's id, as the trace gives it. A plain dispatch has none. */
  step?: string;
  happened: boolean;
  /** Its result, if later steps need it. */
  data?: unknown;
}

/**
 * A call to a `confirm` skill, as it would run.
 * @example
 * const question = ({ skill, arguments: args }: Proposal) => `Run ${skill} with ${JSON.stringify(args)}?`;
 */
export interface Proposal {
  skill: string;
  arguments: JsonObject;
  sessionId: string;
  requestId: string;
}

/**
 * Asked before each call to a `confirm` skill. Only `true` approves.
 * @example
 * const approve: Approve = ({ skill }) => skill !== 'delete_account';
 */
export type Approve = (proposal: Proposal) => boolean | Promise<boolean>;
