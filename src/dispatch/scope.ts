import type { Caller } from '../common/caller.js';
import type { JsonObject } from '../common/json.js';
import type { Trace } from '../trace/trace.js';

/** A call to a `confirm` skill, as it would run. */
export interface Proposal {
  skill: string;
  arguments: JsonObject;
  sessionId: string;
  requestId: string;
}

/** Resolves to the arguments that a person approved. Throws if they refused, or have yet to answer. */
export type Confirm = (
  proposal: Proposal,
  call: { step: string; fingerprint: string },
) => Promise<JsonObject>;

/** What a way in may settle for the calls that come through it. */
export interface Terms {
  /** Refuse writes, and whatever needs approval. */
  readsOnly?: boolean;
  /** A person has already approved. */
  isApproved?: boolean;
  /** Raises every skill's `summaryLimit` to this. */
  summaryLimit?: number;
}

/** What all the calls of one outside request share. */
export interface Scope extends Terms {
  caller: Caller;
  sessionId: string;
  requestId: string;
  timeZone: string;
  session: JsonObject;
  dryRun: boolean;
  /** In a replay: what each step returned before. Reads run, and writes are answered from this. */
  recorded?: ReadonlyMap<string, unknown>;
  trace: Trace;
  confirm: Confirm;
  /** Does a step's work once: a later run of the same request gets the same value, if `isFinal` said to keep it. */
  remember<T>(step: string, work: () => Promise<T>, isFinal?: (value: T) => boolean): Promise<T>;
}
