import { asc } from 'drizzle-orm';
import { hashOf } from '../common/hash.js';
import { InFlight } from '../common/in-flight.js';
import type { Database } from './database.js';

export interface StoredMisroute {
  query: string;
  skill: string;
  history?: object[];
}

/** Requests whose skill the model found only through the fallback. Nothing is learned from them unasked. */
export class MisrouteStore {
  readonly #writes = new InFlight();

  constructor(private readonly database: Database) {}

  /** No request waits for it, or fails with it. */
  add(misroute: StoredMisroute): void {
    const value = JSON.stringify(misroute);
    const row = { id: hashOf(value).slice(0, 12), value, createdAt: Date.now() };
    void this.#writes.add(
      this.database.query(({ db, tables: { misroutes } }) =>
        db.insert(misroutes).values(row).onConflictDoNothing(),
      ),
    );
  }

  flush(): Promise<void> {
    return this.#writes.idle();
  }

  async list(): Promise<(StoredMisroute & { id: string })[]> {
    await this.flush();
    if (!this.database.exists) return [];
    const rows = await this.database.query(({ db, tables: { misroutes } }) =>
      db.select().from(misroutes).orderBy(asc(misroutes.createdAt)),
    );
    return rows.map(({ id, value }) => ({ id, ...JSON.parse(value) }));
  }
}
