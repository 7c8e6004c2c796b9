import { randomUUID } from 'node:crypto';
import { SkillRouterError } from '../common/errors.js';
import { hashOf } from '../common/hash.js';
import { sortedJson } from '../common/json.js';
import { IDENTITY_STEP, type JournalStore } from '../store/journal.js';
import type { WriteStore } from '../store/writes.js';
import type { Origin } from '../trace/contract.js';
import type { Checked } from './check.js';

/** What tells one request from another under the same `requestId`. */
export interface Identity {
  /** All that version 1 of the store recorded: a hash of the message, the input or the call. */
  content: string;
  /** A hash of the kind, the target and all that the request says. */
  details?: string;
  /** The skill of a plain dispatch. */
  target?: string;
  sessionId?: string;
  /** Its call changed nothing, so it may be sent again with other arguments. */
  hadNoEffect?: boolean;
}

type RequestKey = { caller: string; requestId: string };

/** A call counts as it was repaired, so that a retry may spell the same arguments in another way. */
export function identityOf({ kind, request }: Origin, call?: Checked): Identity {
  const { message, history, plan, input, calls, session = {}, timeZone, sessionId } = request;
  const name = call?.skill.name ?? request.name;
  const said = { message, history, isPlanned: Boolean(plan), calls, args: call?.args ?? input ?? {} };
  return {
    content: call?.fingerprint ?? hashOf(JSON.stringify([kind, message, name, input])),
    details: hashOf(sortedJson({ kind, name, ...said, session, timeZone })),
    target: call?.skill.name,
    sessionId: sessionId as string | undefined,
  };
}

/** Keeps each `requestId` to the first request that used it. */
export class Identities {
  constructor(
    private readonly journal: JournalStore,
    private readonly writes: WriteStore<unknown>,
  ) {}

  /** Gives the session to run in, which for a retry is the first try's. Throws if the id is another request's. */
  async bind(request: RequestKey, given: Identity): Promise<string> {
    const key = { ...request, step: IDENTITY_STEP };
    const own = { ...given, sessionId: given.sessionId ?? randomUUID() };
    const first = (await this.journal.read<Identity>(key)) ?? (await this.journal.record(key, own));
    const { sessionId = own.sessionId } = first;

    const isSame = first.details ? first.details === given.details : first.content === given.content;
    // A repeat that was waiting for the first try may have done the write since.
    const mayReplace =
      first.hadNoEffect &&
      first.target === given.target &&
      (await this.writes.within({ ...request, step: '' })).length === 0;
    if (!(isSame || mayReplace) || sessionId !== (given.sessionId ?? sessionId)) {
      throw new SkillRouterError(
        'request_conflict',
        `The requestId "${request.requestId}" belongs to a different request. Use a new one.`,
      );
    }
    const isOvertaken = mayReplace && !(await this.journal.replace(key, first, { ...given, sessionId }));
    return isOvertaken ? this.bind(request, given) : sessionId;
  }

  async markNoEffect(request: RequestKey, identity: Identity): Promise<void> {
    await this.journal.replace({ ...request, step: IDENTITY_STEP }, identity, {
      ...identity,
      hadNoEffect: true,
    });
  }
}
