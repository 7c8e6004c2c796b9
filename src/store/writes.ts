import { setTimeout } from 'node:timers/promises';
import { and, eq, isNull, like, lt, or, type SQL } from 'drizzle-orm';
import type { Connection, Database } from './database.js';

/** Names one step of one outside request. */
export interface StepKey {
  caller: string;
  requestId: string;
  step: string;
}

export function isStep(table: Connection['tables']['writes' | 'journal'], key: StepKey): SQL | undefined {
  return and(eq(table.caller, key.caller), eq(table.requestId, key.requestId), eq(table.step, key.step));
}

export type EarlierWrite<T> = { state: 'done'; outcome: T } | { state: 'conflict' | 'unknown' };

export interface Claim<T> {
  finish(outcome: T): Promise<void>;
  /** It had no effect, so the key is free again. */
  release(): Promise<void>;
  /** It may or may not have happened. */
  abandon(): Promise<void>;
}

/** A running write says so every second. One that has been silent this long is taken for dead. */
const LEASE_MS = 3000;
const POLL_MS = 20;

/** The keys of writes. They never expire: one that did could let its write happen again. */
export class WriteStore<T> {
  constructor(private readonly database: Database) {}

  /** What became of an earlier write under this key. If that one is still running, this waits for it. */
  async find(key: StepKey, fingerprint: string): Promise<EarlierWrite<T> | undefined> {
    for (; ; await setTimeout(POLL_MS)) {
      const [row] = await this.database.query(({ db, tables: { writes } }) =>
        db.select().from(writes).where(isStep(writes, key)),
      );
      if (!row) return undefined;
      if (row.fingerprint !== fingerprint) return { state: 'conflict' };
      if (row.outcome !== null) return { state: 'done', outcome: JSON.parse(row.outcome) };
      if (row.aliveUntil < Date.now()) return { state: 'unknown' };
    }
  }

  /** Exactly one of any number of callers, in any number of processes, gets the claim. */
  async claim(key: StepKey, fingerprint: string): Promise<Claim<T> | undefined> {
    const won = await this.database.query(({ db, tables: { writes } }) =>
      db
        .insert(writes)
        .values({ ...key, fingerprint, aliveUntil: Date.now() + LEASE_MS })
        .onConflictDoNothing()
        .returning({ step: writes.step }),
    );
    if (won.length === 0) return undefined;

    const set = (values: { outcome?: string; aliveUntil?: number }) =>
      this.database.query(({ db, tables: { writes } }) =>
        db.update(writes).set(values).where(isStep(writes, key)),
      );
    const heartbeat = setInterval(
      () => set({ aliveUntil: Date.now() + LEASE_MS }).catch(() => undefined),
      LEASE_MS / 3,
    );
    // If the store fails now, the lease runs out and the outcome is unknown, which is safe.
    const end = async (change: () => Promise<unknown>) => {
      clearInterval(heartbeat);
      await change().catch(() => undefined);
    };
    return {
      finish: (outcome) => end(() => set({ outcome: JSON.stringify(outcome) })),
      release: () =>
        end(() =>
          this.database.query(({ db, tables: { writes } }) => db.delete(writes).where(isStep(writes, key))),
        ),
      abandon: () => end(() => set({ aliveUntil: 0 })),
    };
  }

  /** A person's word on a write that failed or never reported back: its outcome, or nothing if it did not happen. */
  async settle(key: StepKey, outcome?: T): Promise<boolean> {
    const changed = await this.database.query(({ db, tables: { writes } }) => {
      const isSilent = and(isNull(writes.outcome), lt(writes.aliveUntil, Date.now()));
      const isInDoubt = and(isStep(writes, key), or(isSilent, like(writes.outcome, '{"status":"error"%')));
      return outcome
        ? db
            .update(writes)
            .set({ outcome: JSON.stringify(outcome) })
            .where(isInDoubt)
            .returning()
        : db.delete(writes).where(isInDoubt).returning();
    });
    return changed.length > 0;
  }
}
