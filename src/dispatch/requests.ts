import { randomUUID } from 'node:crypto';
import type { Caller } from '../common/caller.js';
import { isOutage, SkillRouterError } from '../common/errors.js';
import type { Redactor } from '../common/redact.js';
import type { Database } from '../store/database.js';
import { JournalStore } from '../store/journal.js';
import type { TraceStore } from '../store/traces.js';
import { WriteStore } from '../store/writes.js';
import type { Origin } from '../trace/contract.js';
import { storedTrace } from '../trace/trace.js';
import type { Approvals } from './approvals.js';
import type { Checked } from './check.js';
import { CallFailure, type RequestOptions } from './contract.js';
import { Identities, identityOf } from './identity.js';
import type { Scope } from './scope.js';

export interface RequestParts {
  database: Database;
  traces: TraceStore;
  approvals: Approvals;
  redactor: Redactor;
  timeZone: string;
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
  readonly #journal: JournalStore;
  readonly #identities: Identities;

  constructor(private readonly parts: RequestParts) {
    this.#journal = new JournalStore(parts.database);
    this.#identities = new Identities(this.#journal, new WriteStore(parts.database));
  }

  timeZoneOf({ timeZone }: RequestOptions): string {
    return timeZone ? checkTimeZone(timeZone) : this.parts.timeZone;
  }

  /** `call` is that of a plain dispatch. Throws if the `requestId` is another request's. */
  async begin(
    { kind, request: given }: Origin,
    caller: Caller,
    call?: Checked | CallFailure,
  ): Promise<Scope> {
    const options: RequestOptions = given;
    const { requestId = randomUUID(), dryRun = false, session = {} } = options;
    const timeZone = this.timeZoneOf(options);
    const key = { caller: caller.name, requestId };

    // A dry run or a refused call does nothing, and a read without an id cannot be a retry.
    const isRefused = call instanceof CallFailure;
    const isPlainRead = call && !isRefused && call.effect !== 'write' && !call.skill.confirm;
    const identity =
      dryRun || isRefused || (isPlainRead && !options.requestId)
        ? undefined
        : identityOf({ kind, request: given }, call);
    const firstSession =
      identity &&
      (await this.#identities.bind(key, identity).catch((error: unknown) => {
        // Reads go on while the store is down.
        if (!isOutage(error) || !call || isRefused || call.effect === 'write') throw error;
      }));
    const sessionId = firstSession ?? options.sessionId ?? randomUUID();

    const origin = { kind, request: { ...given, sessionId, requestId } };
    const trace = storedTrace(this.parts.traces, this.parts.redactor, key);
    trace({ type: 'request', ...origin });
    return {
      caller,
      sessionId,
      requestId,
      timeZone,
      session,
      dryRun,
      trace,
      approver: this.parts.approvals.approverFor(origin, caller),
      remember: async (step, work, isFinal = () => true) => {
        if (dryRun) return work();
        const earlier = await this.#journal.read<Awaited<ReturnType<typeof work>>>({ ...key, step });
        if (earlier !== undefined) return earlier;
        const value = await work();
        return (await isFinal(value)) ? this.#journal.record({ ...key, step }, value) : value;
      },
      onNoEffect: async () => {
        if (identity?.target)
          await this.#identities.markNoEffect(key, { ...identity, sessionId }).catch(() => undefined);
      },
    };
  }
}
