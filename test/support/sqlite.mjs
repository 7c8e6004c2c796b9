import { createRequire } from 'node:module';

/** A connection through the driver that the product uses here. */
export function openSqlite(file) {
  const require = createRequire(import.meta.url);
  try {
    return new (require('better-sqlite3'))(file);
  } catch {
    return new (require('node:sqlite').DatabaseSync)(file);
  }
}
