import { randomBytes } from 'node:crypto';
import { and, eq } from 'drizzle-orm';
import type { Database } from './database.js';

export interface StoredResult {
  text: string;
  /** How much of it the model may read at a time. */
  pageLength: number;
}

/** Results that were too long for the model to read at once. */
export class ResultStore {
  constructor(private readonly database: Database) {}

  async save(caller: string, result: StoredResult): Promise<string> {
    const ref = randomBytes(8).toString('hex');
    await this.database.query(({ db, tables: { results } }) =>
      db.insert(results).values({ ref, caller, value: JSON.stringify(result), createdAt: Date.now() }),
    );
    return ref;
  }

  async read(caller: string, ref: string): Promise<StoredResult | undefined> {
    const [row] = await this.database.query(({ db, tables: { results } }) =>
      db
        .select()
        .from(results)
        .where(and(eq(results.caller, caller), eq(results.ref, ref))),
    );
    return row && JSON.parse(row.value);
  }
}
