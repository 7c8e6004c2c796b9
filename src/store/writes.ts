import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq, isNull, like, or } from 'drizzle-orm';
import { SharedWork } from '../common/shared-work.js';
import type { Database } from './database.js';
import { BEAT_MS, SILENT } from './lease.js';
import { isStep, nameOf, type StepKey } from './step-key.js';
import type { Tables } from './tables.js';

type Row = Tables['writes']['$inferSelect'];

/** A write that was started. Without an `outcome`, it never reported back. */
export interface RecordedWrite<T> {
  fingerprint: string;
  outcome?: T;
}

const POLL_MS = { first: 5, longest: 100 };
/** Half a beat apart, so that a live write has several chances to answer. */
const CHALLENGES = 6;

/** What became of writes. Their keys never expire: one that did could let its write happen again. */
export class WriteStore<T> {
  readonly #watches = new SharedWork<RecordedWrite<T> | undefined>();

  constructor(private readonly database: Database) {}

  /** The write under this key. If it is still running, this waits for it, with one watch for all its repeats. */
  find(key: StepKey): Promise<RecordedWrite<T> | undefined> {
    return this.#watches.run(nameOf(key), async () => {
      for (let pause = POLL_MS.first; ; pause = Math.min(2 * pause, POLL_MS.longest)) {
        const row = await this.#read(key);
        if (!row) return undefined;
        if (await this.#hasEnded(row)) return recordedIn<T>(row);
        await sleep(pause);
      }
    });
  }

  /** The writes of a step and of the steps inside it, as they stand. */
  async within({ caller, requestId, step }: StepKey): Promise<RecordedWrite<T>[]> {
    const rows = await this.database.query(({ db, tables: { writes } }) =>
      db
        .select()
        .from(writes)
        .where(and(eq(writes.caller, caller), eq(writes.requestId, requestId))),
    );
    return rows.filter((row) => `${row.step}/`.startsWith(`${step}/`)).map(recordedIn<T>);
  }

  /** A person's word on a write that failed or never reported back: its outcome, or nothing if it did not happen. */
  async settle(key: StepKey, outcome?: T): Promise<'settled' | 'running' | 'not in doubt'> {
    const row = await this.#read(key);
    if (row && !(await this.#hasEnded(row))) return 'running';
    const changed = await this.database.query(({ db, tables: { writes } }) => {
      const isSilent = and(isNull(writes.outcome), eq(writes.aliveUntil, SILENT));
      const isInDoubt = and(isStep(writes, key), or(isSilent, like(writes.outcome, '{"status":"error"%')));
      return outcome
        ? db
            .update(writes)
            .set({ outcome: JSON.stringify(outcome), owner: null })
            .where(isInDoubt)
            .returning()
        : db.delete(writes).where(isInDoubt).returning();
    });
    return changed.length > 0 ? 'settled' : 'not in doubt';
  }

  async #read(key: StepKey): Promise<Row | undefined> {
    const [row] = await this.database.query(({ db, tables: { writes } }) =>
      db.select().from(writes).where(isStep(writes, key)),
    );
    return row;
  }

  async #hasEnded(row: Row): Promise<boolean> {
    if (row.outcome !== null || row.aliveUntil === SILENT) return true;
    return row.aliveUntil < Date.now() && this.#failsChallenge(row);
  }

  /**
   * A lease also runs out when the store was locked or down, or when clocks differ. So it is replaced by a mark, which
   * a beat would overwrite, and the write is dead only if the mark outlasts several beats of a store that takes changes.
   */
  async #failsChallenge(row: Row): Promise<boolean> {
    const replace = async (from: number, to: number) => {
      const changed = await this.database.query(({ db, tables: { writes } }) =>
        db
          .update(writes)
          .set({ aliveUntil: to })
          .where(and(isStep(writes, row), isNull(writes.outcome), eq(writes.aliveUntil, from)))
          .returning({ step: writes.step }),
      );
      return changed.length > 0;
    };
    // Marks are negative. Another server's is joined, so that two do not undo each other.
    const mark = row.aliveUntil < 0 ? row.aliveUntil : -randomInt(1, 2 ** 31);
    for (let count = 0; count < CHALLENGES; count++) {
      if (!(await replace(count === 0 ? row.aliveUntil : mark, mark))) return false;
      await sleep(BEAT_MS / 2);
    }
    return replace(mark, SILENT);
  }
}

function recordedIn<T>({ fingerprint, outcome }: Row): RecordedWrite<T> {
  return { fingerprint, outcome: outcome === null ? undefined : JSON.parse(outcome) };
}
