import type { Skill } from '../catalog/skill.js';
import type { Caller } from '../common/caller.js';
import type { JsonObject } from '../common/json.js';
import type { RecordedWrite } from '../store/writes.js';
import type { Trace } from '../trace/trace.js';
import type { Outcome } from './call-result.js';
import type { Proposal } from './contract.js';

/** Tells a call that needs approval from the others of its request. */
export interface ProposedCall {
  step: string;
  fingerprint: string;
}

export interface Approver {
  /** Resolves to the arguments that a person approved. Throws if they refused, or have yet to answer. */
  confirm(proposal: Proposal, call: ProposedCall): Promise<JsonObject>;
  /** The call has been made, so its approval is used up. It must not reject. */
  withdraw(call: ProposedCall): Promise<void>;
}

/** What a way in may settle for the calls that come through it. */
export interface CallPolicy {
  /** Refuse writes, and whatever needs approval. */
  readsOnly?: boolean;
  /** A person has already approved. */
  isApproved?: boolean;
  /** Raises every skill's `summaryLimit` to this. */
  summaryLimit?: number;
}

/** What all the calls of one outside request share. */
export interface Scope extends CallPolicy {
  caller: Caller;
  sessionId: string;
  requestId: string;
  timeZone: string;
  session: JsonObject;
  dryRun: boolean;
  /** In a replay: what each step returned before. Reads run, and writes are answered from this. */
  recorded?: ReadonlyMap<string, unknown>;
  /** Once aborted, no further step begins and reads are stopped. A write that has begun is finished. */
  signal?: AbortSignal;
  trace: Trace;
  approver: Approver;
  /** Does a step's work once: a later run of the same request gets the same value, if `isFinal` said to keep it. */
  remember<T>(
    step: string,
    work: () => Promise<T>,
    isFinal?: (value: T) => boolean | Promise<boolean>,
  ): Promise<T>;
  /** Told when a plain dispatch has certainly changed nothing. It must not reject. */
  onNoEffect?(): Promise<void>;
  /** The same write, if the model already reached it in a call that failed part-way. It is then not done again. */
  inherit?(skill: Skill, fingerprint: string): RecordedWrite<Outcome> | undefined;
}
