import { randomUUID } from 'node:crypto';
import type { Caller } from '../common/caller.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { hashOf } from '../common/hash.js';
import type { JsonObject } from '../common/json.js';
import type { Redactor } from '../common/redact.js';
import { ApprovalStore } from '../store/approvals.js';
import type { Database } from '../store/database.js';
import { JournalStore } from '../store/journal.js';
import type { TraceStore } from '../store/traces.js';
import { type Origin, storedTrace } from '../trace/trace.js';
import { CallFailure, type RequestOptions, type Waiting } from './contract.js';
import type { Confirm, Proposal, Scope } from './scope.js';

/** Asked before each call to a `confirm` skill. Only `true` approves. */
export type Approve = (proposal: Proposal) => boolean | Promise<boolean>;

interface Pending extends Proposal {
  step: string;
  fingerprint: string;
  origin: Origin;
}

/** A person's answer to a call that was waiting. */
export type Decision = Pending & { isApproved: boolean };

export interface RequestParts {
  database: Database;
  traces: TraceStore;
  redactor: Redactor;
  timeZone: string;
  approve?: Approve;
}

const knownZones = new Set<string>();

export function checkTimeZone(timeZone: string): string {
  try {
    if (!knownZones.has(timeZone.toLowerCase())) new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    throw new SkillRouterError(
      'invalid_request',
      `"${timeZone}" is not a time zone. Use a name such as Asia/Shanghai.`,
    );
  }
  knownZones.add(timeZone.toLowerCase());
  return timeZone;
}

/** Gives each outside request its ids, trace, journal and way of asking for approval. */
export class Requests {
  readonly #approvals: ApprovalStore<Pending>;
  readonly #journal: JournalStore;

  constructor(private readonly parts: RequestParts) {
    this.#approvals = new ApprovalStore(parts.database);
    this.#journal = new JournalStore(parts.database);
  }

  async begin(
    kind: Origin['kind'],
    given: RequestOptions & JsonObject,
    caller: Caller,
    decision?: Decision,
  ): Promise<Scope> {
    const { requestId = randomUUID(), dryRun = false, session = {} } = given;
    const timeZone = given.timeZone ? checkTimeZone(given.timeZone) : this.parts.timeZone;
    const remember: Scope['remember'] = async (step, work, isFinal = () => true) => {
      const key = { caller: caller.name, requestId, step };
      const earlier = dryRun ? undefined : await this.#journal.read<Awaited<ReturnType<typeof work>>>(key);
      if (earlier !== undefined) return earlier;
      const value = await work();
      return !dryRun && isFinal(value) ? this.#journal.record(key, value) : value;
    };

    let { sessionId = randomUUID() } = given;
    if (kind === 'chat' || kind === 'workflow') {
      // A retry must be the same request, and goes on in the session that the first try was given.
      const content = hashOf(JSON.stringify([kind, given.message, given.name, given.input]));
      const first = await remember('request', async () => ({ content, sessionId }));
      if (first.content !== content || first.sessionId !== (given.sessionId ?? first.sessionId)) {
        throw new SkillRouterError(
          'request_conflict',
          `The requestId "${requestId}" belongs to a different request. Use a new one.`,
        );
      }
      sessionId = first.sessionId;
    }

    const origin = { kind, request: { ...given, sessionId, requestId } };
    const trace = storedTrace(this.parts.traces, this.parts.redactor, { caller: caller.name, requestId });
    trace({ type: 'request', ...origin });
    return {
      caller,
      sessionId,
      requestId,
      timeZone,
      session,
      dryRun,
      trace,
      remember,
      confirm: this.#confirmer(origin, caller, decision),
    };
  }

  async waiting(caller: Caller): Promise<(Waiting & Proposal)[]> {
    const pending = await this.#approvals.list(caller.name);
    return pending.map(({ id, step, fingerprint, origin, ...proposal }) => ({ approvalId: id, ...proposal }));
  }

  /** Uses up an approval. Its request is then run again, with the decision. */
  async decide(id: string, isApproved: boolean, caller: Caller): Promise<Decision> {
    const pending = await this.#approvals.take(caller.name, id);
    if (!pending)
      throw new SkillRouterError(
        'not_found',
        'No call is waiting under that id. It may have been answered, or have expired.',
      );
    return { ...pending, isApproved };
  }

  #confirmer(origin: Origin, caller: Caller, decision?: Decision): Confirm {
    const { approve } = this.parts;
    const declined = () =>
      new CallFailure(
        'permission_denied',
        'The user declined this call, so it was not run.',
        'Do not try it again unless they ask.',
      );
    const unasked = (error: unknown): never => {
      throw new CallFailure(
        'approval_required',
        `Nobody could approve this call, so it was not run. ${messageOf(error)}`,
        'Tell the user.',
      );
    };
    return async (proposal, { step, fingerprint }) => {
      if (decision?.step === step && decision.fingerprint === fingerprint) {
        if (!decision.isApproved) throw declined();
        return decision.arguments;
      }
      if (approve) {
        if ((await (async () => approve(structuredClone(proposal)))().catch(unasked)) !== true)
          throw declined();
        return proposal.arguments;
      }
      // The loop is the user's own, and cannot be resumed from here.
      if (origin.kind === 'calls') return unasked('Give createAgent an "approve" callback.');
      const key = hashOf(
        JSON.stringify([caller.name, proposal.sessionId, proposal.requestId, step, fingerprint]),
      );
      const open = await this.#approvals
        .open(caller.name, key, { ...proposal, step, fingerprint, origin })
        .catch(unasked);
      const waiting = { approvalId: open.id, skill: open.skill, arguments: open.arguments };
      throw new CallFailure(
        'approval_required',
        `${proposal.skill} has not run: it waits for a person’s approval.`,
        'Tell the user, and do not call it again.',
        { waiting },
      );
    };
  }
}
