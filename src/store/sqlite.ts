import { appendFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { drizzle } from 'drizzle-orm/better-sqlite3';
import { migrate } from 'drizzle-orm/better-sqlite3/migrator';
import { packagePath } from '../common/package.js';
import type { Connection } from './database.js';
import * as tables from './sqlite-schema.js';

const MIGRATION_ATTEMPTS = 10;

export async function openSqlite(file: string): Promise<Connection> {
  // Created here so that it is private from the start. SQLite gives its other files the same mode.
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await appendFile(file, '', { mode: 0o600 });
  const client = new Sqlite(file, { timeout: 5000 });
  const db = drizzle(client);

  // Processes that start together collide here. The loser finds the work done on its next attempt.
  for (let attempt = 1; ; attempt++) {
    try {
      client.pragma('journal_mode = WAL');
      // A write's key must outlive a power cut.
      client.pragma('synchronous = FULL');
      migrate(db, { migrationsFolder: packagePath('src/store/migrations/sqlite') });
      // Every query is one statement that both dialects have, so one set of types serves.
      return { db: db as unknown as Connection['db'], tables, close: async () => void client.close() };
    } catch (error) {
      if (attempt === MIGRATION_ATTEMPTS) {
        client.close();
        throw error;
      }
      await setTimeout(20 * attempt);
    }
  }
}
