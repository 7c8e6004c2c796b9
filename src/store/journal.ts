import { and, eq } from 'drizzle-orm';
import { SharedWork } from '../common/shared-work.js';
import type { Database } from './database.js';
import { isStep, nameOf, type StepKey } from './step-key.js';

/** The step under which a request's identity is recorded. */
export const IDENTITY_STEP = 'request';

/** What the steps of a request came to, so that running it again takes the same path up to where it stopped. */
export class JournalStore {
  readonly #reads = new SharedWork<{ value: string }[]>();

  constructor(private readonly database: Database) {}

  async read<T>(key: StepKey): Promise<T | undefined> {
    const [row] = await this.#reads.run(nameOf(key), () =>
      this.database.query(({ db, tables: { journal } }) =>
        db.select({ value: journal.value }).from(journal).where(isStep(journal, key)),
      ),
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

  /** False if `from` is no longer what is on record. */
  async replace<T>(key: StepKey, from: T, to: T): Promise<boolean> {
    const changed = await this.database.query(({ db, tables: { journal } }) =>
      db
        .update(journal)
        .set({ value: JSON.stringify(to) })
        .where(and(isStep(journal, key), eq(journal.value, JSON.stringify(from))))
        .returning({ step: journal.step }),
    );
    return changed.length > 0;
  }
}
