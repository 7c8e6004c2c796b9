import { randomUUID } from 'node:crypto';
import { and, asc, eq } from 'drizzle-orm';
import type { Database } from './database.js';

/** Calls that wait for a person. */
export class ApprovalStore<T> {
  constructor(private readonly database: Database) {}

  /** Asking again under the same key gives the same approval, so that one answer settles it. */
  async open(caller: string, key: string, value: T): Promise<T & { id: string }> {
    const [row] = await this.database.query(({ db, tables: { approvals } }) =>
      db
        .insert(approvals)
        .values({ id: randomUUID(), caller, key, value: JSON.stringify(value), createdAt: Date.now() })
        .onConflictDoUpdate({ target: approvals.key, set: { key } })
        .returning(),
    );
    return { ...JSON.parse(row.value), id: row.id };
  }

  async list(caller: string): Promise<(T & { id: string })[]> {
    const rows = await this.database.query(({ db, tables: { approvals } }) =>
      db.select().from(approvals).where(eq(approvals.caller, caller)).orderBy(asc(approvals.createdAt)),
    );
    return rows.map(({ id, value }) => ({ ...JSON.parse(value), id }));
  }

  /** Only the first to take an approval gets it. */
  async take(caller: string, id: string): Promise<T | undefined> {
    const [row] = await this.database.query(({ db, tables: { approvals } }) =>
      db
        .delete(approvals)
        .where(and(eq(approvals.caller, caller), eq(approvals.id, id)))
        .returning(),
    );
    return row && JSON.parse(row.value);
  }
}
