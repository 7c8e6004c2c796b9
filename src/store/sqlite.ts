import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { drizzle } from 'drizzle-orm/sqlite-proxy';
import { migrate } from 'drizzle-orm/sqlite-proxy/migrator';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../common/errors.js';
import { packagePath } from '../common/package.js';
import type { Connection } from './connection.js';
import * as tables from './sqlite-schema.js';

const MIGRATION_ATTEMPTS = 10;
const LOCK_TIMEOUT_MS = 5000;
const LONGEST_PAUSE_MS = 50;

/** SQLite's own wait for a lock would block the thread, and every other request with it. */
async function whenUnlocked<T>(work: () => T): Promise<T> {
  const deadline = Date.now() + LOCK_TIMEOUT_MS;
  for (let pause = 1; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return work();
    } catch (error) {
      if (!messageOf(error).includes('database is locked') || Date.now() > deadline) throw error;
    }
    await sleep(pause);
  }
}

function runAtomically(driver: DatabaseSync, statements: string[]): void {
  if (statements.length === 0) return;
  driver.exec('begin immediate');
  try {
    for (const statement of statements) driver.exec(statement);
    driver.exec('commit');
  } catch (error) {
    driver.exec('rollback');
    throw error;
  }
}

export async function openSqlite(file: string): Promise<Connection> {
  // Created here so that it is private from the start. SQLite gives its other files the same mode.
  // An existing file must not be opened: closing it would drop the locks that this process holds on it.
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(file, '', { flag: 'wx', mode: 0o600 }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST') throw error;
  });
  const driver = new DatabaseSync(file, { timeout: 0 });
  const statements = new LRUCache<string, StatementSync>({
    max: 100,
    memoMethod: (sql) => driver.prepare(sql),
  });
  const db = drizzle((sql, values, method) =>
    whenUnlocked(() => {
      const statement = statements.memo(sql);
      if (method !== 'run') return { rows: statement.all(...values).map(Object.values) };
      statement.run(...values);
      return { rows: [] };
    }),
  );

  // Processes that start together collide here. The loser finds the work done on its next attempt.
  for (let attempt = 1; ; attempt++) {
    try {
      // A write's key must outlive a power cut.
      await whenUnlocked(() => driver.exec('pragma journal_mode = WAL; pragma synchronous = FULL'));
      await migrate(db, (pending) => whenUnlocked(() => runAtomically(driver, pending)), {
        migrationsFolder: packagePath('src/store/migrations/sqlite'),
      });
      // Every query is one statement that both dialects have, so one set of types serves.
      return { db: db as unknown as Connection['db'], tables, close: async () => void driver.close() };
    } catch (error) {
      if (attempt === MIGRATION_ATTEMPTS || !/already exists|duplicate column/.test(messageOf(error))) {
        driver.close();
        throw error;
      }
    }
  }
}
