import type { Database } from './database.js';
import { isStep, type StepKey } from './writes.js';

/** What the steps of a request came to, so that running it again takes the same path up to where it stopped. */
export class JournalStore {
  constructor(private readonly database: Database) {}

  async read<T>(key: StepKey): Promise<T | undefined> {
    const [row] = await this.database.query(({ db, tables: { journal } }) =>
      db.select().from(journal).where(isStep(journal, key)),
    );
    return row && JSON.parse(row.value);
  }

  /** Returns what is on record: `value`, unless another run got there first. */
  async record<T>(key: StepKey, value: T): Promise<T> {
    const [row] = await this.database.query(({ db, tables: { journal } }) =>
      db
        .insert(journal)
        .values({ ...key, value: JSON.stringify(value), createdAt: Date.now() })
        .onConflictDoUpdate({
          target: [journal.caller, journal.requestId, journal.step],
          set: { step: key.step },
        })
        .returning(),
    );
    return JSON.parse(row.value);
  }
}
