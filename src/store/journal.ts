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
  record<T>(key: StepKey, value: T): Promise<T> {
    return this.#write(key, value, 'keep');
  }

  replace<T>(key: StepKey, value: T): Promise<T> {
    return this.#write(key, value, 'replace');
  }

  async #write<T>(key: StepKey, given: T, earlier: 'keep' | 'replace'): Promise<T> {
    const value = JSON.stringify(given);
    const [row] = await this.database.query(({ db, tables: { journal } }) =>
      db
        .insert(journal)
        .values({ ...key, value, createdAt: Date.now() })
        .onConflictDoUpdate({
          target: [journal.caller, journal.requestId, journal.step],
          set: earlier === 'keep' ? { step: key.step } : { value },
        })
        .returning(),
    );
    return JSON.parse(row.value);
  }
}
