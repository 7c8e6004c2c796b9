import { and, eq, exists, lt, or } from 'drizzle-orm';
import { isExpired } from './approvals.js';
import type { Connection } from './connection.js';
import { IDENTITY_STEP } from './journal.js';

const DAY_MS = 86_400_000;
const MISROUTE_DAYS = 90;
/** A time of creation that no sweep reaches. */
const FOR_GOOD = Number.MAX_SAFE_INTEGER;

/** Keys of writes, declines, state, conversations and feedback are kept for good. */
export async function removeExpired({ db, tables }: Connection, retentionDays: number): Promise<void> {
  const { journal, writes, approvals, misroutes } = tables;
  const [now, retention] = [Date.now(), retentionDays * DAY_MS];
  await db.delete(approvals).where(isExpired(approvals));

  // Whatever outlives the journal under a requestId must never be taken for another request's.
  const hasRowIn = (table: typeof writes | typeof approvals) =>
    exists(
      db
        .select({ caller: table.caller })
        .from(table)
        .where(and(eq(table.caller, journal.caller), eq(table.requestId, journal.requestId))),
    );
  await db
    .update(journal)
    .set({ createdAt: FOR_GOOD })
    .where(
      and(
        lt(journal.createdAt, now - retention),
        eq(journal.step, IDENTITY_STEP),
        or(hasRowIn(writes), hasRowIn(approvals)),
      ),
    );

  for (const table of [tables.traces, tables.results, journal])
    await db.delete(table).where(lt(table.createdAt, now - retention));
  await db.delete(tables.proxySteps).where(lt(tables.proxySteps.usedAt, now - retention));
  await db.delete(misroutes).where(lt(misroutes.createdAt, now - MISROUTE_DAYS * DAY_MS));
}
