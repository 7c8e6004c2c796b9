import { randomUUID } from 'node:crypto';
import { and, asc, eq, gte, isNull, lt, or, type SQL } from 'drizzle-orm';
import type { Database } from './database.js';
import type { Tables } from './tables.js';

export type Decision = 'approved' | 'declined';
export type Approval<T> = T & { id: string; decision?: Decision };

/** Names one call of one request. `key` is unique among all callers. */
export interface ApprovalKey {
  caller: string;
  requestId: string;
  key: string;
}

type Table = Tables['approvals'];

/** A person's yes should be about the world as it was when they were asked. */
const LIFETIME_MS = 86_400_000;

const isWaiting = (table: Table) =>
  and(isNull(table.decision), gte(table.createdAt, Date.now() - LIFETIME_MS));

/** A decline is kept for good. */
const isRemovable = (table: Table) => or(isNull(table.decision), eq(table.decision, 'approved'));

export const isExpired = (table: Table): SQL | undefined =>
  and(isRemovable(table), lt(table.createdAt, Date.now() - LIFETIME_MS));

/** Calls that wait for a person, and their answers. */
export class ApprovalStore<T> {
  constructor(private readonly database: Database) {}

  /** Asking again under the same key gives the same approval, so that one answer settles it. */
  async open(key: ApprovalKey, value: T, decision?: Decision): Promise<Approval<T>> {
    const [row] = await this.database.query(({ db, tables: { approvals } }) =>
      db
        .insert(approvals)
        .values({ ...key, id: randomUUID(), value: JSON.stringify(value), decision, createdAt: Date.now() })
        .onConflictDoUpdate({ target: approvals.key, set: { key: key.key, decision } })
        .returning(),
    );
    return approvalIn(row);
  }

  async find(key: ApprovalKey): Promise<Approval<T> | undefined> {
    await this.#remove(key, isExpired);
    const [row] = await this.database.query(({ db, tables: { approvals } }) =>
      db.select().from(approvals).where(eq(approvals.key, key.key)),
    );
    return row && approvalIn(row);
  }

  async waiting(caller: string): Promise<Approval<T>[]> {
    const rows = await this.database.query(({ db, tables: { approvals } }) =>
      db
        .select()
        .from(approvals)
        .where(and(eq(approvals.caller, caller), isWaiting(approvals)))
        .orderBy(asc(approvals.createdAt)),
    );
    return rows.map(approvalIn<T>);
  }

  /** Only the first to answer a waiting approval gets it. */
  async decide(caller: string, id: string, decision: Decision): Promise<Approval<T> | undefined> {
    const [row] = await this.database.query(({ db, tables: { approvals } }) =>
      db
        .update(approvals)
        .set({ decision })
        .where(and(eq(approvals.caller, caller), eq(approvals.id, id), isWaiting(approvals)))
        .returning(),
    );
    return row && approvalIn(row);
  }

  /** The call has been made, so there is nothing left to ask, and a yes is used up. */
  withdraw(key: ApprovalKey): Promise<void> {
    return this.#remove(key, isRemovable);
  }

  async #remove({ key }: ApprovalKey, condition: (table: Table) => SQL | undefined): Promise<void> {
    await this.database.query(({ db, tables: { approvals } }) =>
      db.delete(approvals).where(and(eq(approvals.key, key), condition(approvals))),
    );
  }
}

function approvalIn<T>({ id, value, decision }: Table['$inferSelect']): Approval<T> {
  return { ...JSON.parse(value), id, decision: decision ?? undefined };
}
