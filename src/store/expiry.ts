import { lt } from 'drizzle-orm';
import type { Connection } from './database.js';

const DAY_MS = 86_400_000;
/** A person's yes should be about the world as it was when they were asked. */
const APPROVAL_DAYS = 1;
const MISROUTE_DAYS = 90;

/** Keys of writes, state, conversations and feedback are kept for good. */
export async function removeExpired({ db, tables }: Connection, retentionDays: number): Promise<void> {
  const before = (days: number) => Date.now() - days * DAY_MS;
  for (const table of [tables.traces, tables.results, tables.journal]) {
    await db.delete(table).where(lt(table.createdAt, before(retentionDays)));
  }
  await db.delete(tables.misroutes).where(lt(tables.misroutes.createdAt, before(MISROUTE_DAYS)));
  await db.delete(tables.approvals).where(lt(tables.approvals.createdAt, before(APPROVAL_DAYS)));
}
