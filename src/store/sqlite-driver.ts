import { isBuiltin } from 'node:module';
import { messageOf } from '../common/errors.js';
import { requireNow } from '../common/package.js';

export interface Statement {
  all(...values: unknown[]): object[];
  run(...values: unknown[]): unknown;
}

/** What better-sqlite3 and `node:sqlite` have in common. */
export interface SqliteDriver {
  prepare(sql: string): Statement;
  exec(sql: string): unknown;
  close(): unknown;
}

type Open = new (file: string, options: { timeout: number }) => SqliteDriver;

/** The addon where it has been built, because Node 20 has no SQLite of its own and Node 22 warns of using it. */
export function openDriver(file: string): SqliteDriver {
  const neverWait = { timeout: 0 };
  try {
    return new (requireNow('better-sqlite3') as Open)(file, neverWait);
  } catch (error) {
    if (isBuiltin('node:sqlite'))
      return new (requireNow('node:sqlite').DatabaseSync as Open)(file, neverWait);
    throw new Error(
      `better-sqlite3 could not open it (${messageOf(error).split('\n')[0]}). ` +
        'If that addon was not built, run "npm rebuild better-sqlite3", or use Node 22.13 or later.',
    );
  }
}
