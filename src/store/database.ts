import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SkillRouterError } from '../common/errors.js';
import type { Connection } from './connection.js';

/** PostgreSQL at `url`, or else SQLite in `dataDir`. */
export interface DatabaseAddress {
  dataDir: string;
  url?: string;
}

const SWEEP_EVERY_MS = 600_000;

/** Opens on first use, so that routing works where there is no database. */
export class Database {
  readonly #file: string;
  #connection?: Promise<Connection>;
  #sweptAt = 0;
  #isClosed = false;

  /** `sweep` removes what has expired. Without it, that is left to others. */
  constructor(
    readonly address: DatabaseAddress,
    private readonly sweep?: (connection: Connection) => Promise<void>,
  ) {
    if (address.url && !/^postgres(ql)?:\/\//.test(address.url)) {
      throw new SkillRouterError(
        'invalid_config',
        'DATABASE_URL must start with postgres://. Leave it unset for SQLite.',
      );
    }
    this.#file = join(address.dataDir, 'store.db');
  }

  /** False until something has been stored, so that reading need not create it. */
  get exists(): boolean {
    return Boolean(this.address.url || this.#connection) || existsSync(this.#file);
  }

  async query<T>(run: (connection: Connection) => PromiseLike<T>): Promise<T> {
    try {
      if (this.#isClosed) throw new Error('it has been closed');
      this.#connection ??= this.#open();
      const connection = await this.#connection;
      if (this.sweep && Date.now() - this.#sweptAt > SWEEP_EVERY_MS) {
        this.#sweptAt = Date.now();
        // A full disk may stop the sweep, and must not stop reading.
        await this.sweep(connection).catch(() => undefined);
      }
      return await run(connection);
    } catch (error) {
      // Drizzle's own message holds the query's values. Its cause does not.
      const cause = error instanceof Error && error.cause ? error.cause : error;
      throw new SkillRouterError(
        'store_unavailable',
        `The database is unavailable: ${messageOf(cause) || 'no connection'}`,
      );
    }
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    await (await this.#connection?.catch(() => undefined))?.close();
  }

  async #open(): Promise<Connection> {
    try {
      const { url } = this.address;
      return await (url
        ? (await import('./postgres.js')).openPostgres(url)
        : (await import('./sqlite.js')).openSqlite(this.#file));
    } catch (error) {
      this.#connection = undefined;
      throw error;
    }
  }
}
