import { and, desc, eq, lte, ne } from 'drizzle-orm';
import type { Database } from './database.js';

export interface TurnKey {
  caller: string;
  sessionId: string;
  requestId: string;
  createdAt: number;
}

/** A row for each turn, so that turns that overlap cannot overwrite each other. */
export class ConversationStore<Turn> {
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

  async save(key: TurnKey, turn: Turn): Promise<void> {
    await this.database.query(({ db, tables: { turns } }) =>
      db
        .insert(turns)
        .values({ ...key, value: JSON.stringify(turn) })
        .onConflictDoNothing(),
    );
  }
}
