import { asc } from 'drizzle-orm';
import { hashOf } from '../common/hash.js';
import type { Database } from './database.js';

export interface Misroute {
  query: string;
  skill: string;
  history?: object[];
}

/** Requests whose skill the model found only through the fallback. Nothing is learned from them unasked. */
export class MisrouteStore {
  constructor(private readonly database: Database) {}

  async add(misroute: Misroute): Promise<void> {
    const value = JSON.stringify(misroute);
    await this.database.query(({ db, tables: { misroutes } }) =>
      db
        .insert(misroutes)
        .values({ id: hashOf(value).slice(0, 12), value, createdAt: Date.now() })
        .onConflictDoNothing(),
    );
  }

  async list(): Promise<(Misroute & { id: string })[]> {
    if (!this.database.exists) return [];
    const rows = await this.database.query(({ db, tables: { misroutes } }) =>
      db.select().from(misroutes).orderBy(asc(misroutes.createdAt)),
    );
    return rows.map(({ id, value }) => ({ id, ...JSON.parse(value) }));
  }
}
