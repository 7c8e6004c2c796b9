import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SkillRouterError } from '../common/errors.js';
import type { openSqlite } from './sqlite.js';

export type Connection = Awaited<ReturnType<typeof openSqlite>>;

/** Opens on first use, so that routing works where there is no database. */
export class Database {
  readonly #file: string;
  #connection?: Promise<Connection>;

  constructor(dataDir: string) {
    this.#file = join(dataDir, 'store.db');
  }

  /** False until something has been stored, so that reading need not create it. */
  get exists(): boolean {
    return this.#connection !== undefined || existsSync(this.#file);
  }

  async query<T>(run: (connection: Connection) => PromiseLike<T>): Promise<T> {
    try {
      this.#connection ??= this.#open();
      return await run(await this.#connection);
    } catch (error) {
      // Drizzle's own message holds the query's values. Its cause does not.
      const cause = error instanceof Error && error.cause ? error.cause : error;
      throw new SkillRouterError('store_unavailable', `The database is unavailable: ${messageOf(cause)}`);
    }
  }

  async close(): Promise<void> {
    await (await this.#connection?.catch(() => undefined))?.close();
  }

  async #open(): Promise<Connection> {
    try {
      return await (await import('./sqlite.js')).openSqlite(this.#file);
    } catch (error) {
      this.#connection = undefined;
      throw error;
    }
  }
}
