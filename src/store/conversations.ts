import { and, desc, eq, like, lte, ne } from 'drizzle-orm';
import type { Database } from './database.js';

export interface TurnKey {
  caller: string;
  sessionId: string;
  requestId: string;
  createdAt: number;
}

/** A row for each turn, so that turns that overlap cannot overwrite each other. */
export class ConversationStore<Turn extends { isUnfinished?: true }> {
  constructor(private readonly database: Database) {}

  /** The last `count` turns before this one, oldest first. */
  async before({ caller, sessionId, requestId, createdAt }: TurnKey, count: number): Promise<Turn[]> {
    const rows = await this.database.query(({ db, tables: { turns } }) =>
      db
        .select()
        .from(turns)
        .where(
          and(
            eq(turns.caller, caller),
            eq(turns.sessionId, sessionId),
            ne(turns.requestId, requestId),
            lte(turns.createdAt, createdAt),
          ),
        )
        .orderBy(desc(turns.createdAt))
        .limit(count),
    );
    return rows.reverse().map(({ value }) => JSON.parse(value));
  }

  /** An unfinished turn gives way to what a retry makes of it. A finished one stays as it is. */
  async save(key: TurnKey, { isUnfinished, ...turn }: Turn): Promise<void> {
    const value = JSON.stringify({ isUnfinished, ...turn });
    await this.database.query(({ db, tables: { turns } }) =>
      db
        .insert(turns)
        .values({ ...key, value })
        .onConflictDoUpdate({
          target: [turns.caller, turns.sessionId, turns.requestId],
          set: { value },
          setWhere: like(turns.value, '{"isUnfinished":true%'),
        }),
    );
  }
}
