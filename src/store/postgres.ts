import { drizzle } from 'drizzle-orm/node-postgres';
import { migrate } from 'drizzle-orm/node-postgres/migrator';
import pg from 'pg';
import { packagePath } from '../common/package.js';
import type { Connection } from './connection.js';
import * as tables from './postgres-schema.js';

const CONNECT_TIMEOUT_MS = 3000;
const QUERY_TIMEOUT_MS = 15_000;

/** The pool's own limit covers the wait for a free connection too, which a mere burst of requests can make long. */
class Client extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super({ ...config, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  }
}

export async function openPostgres(connectionString: string): Promise<Connection> {
  const pool = new pg.Pool({
    connectionString,
    Client,
    connectionTimeoutMillis: QUERY_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    allowExitOnIdle: true,
  });
  // A connection that drops is replaced. Unheard, its error would end the process.
  pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));
  try {
    const client = await pool.connect();
    try {
      // Servers that start together take turns. The lock is a transaction's, because a pooler such as PgBouncer
      // keeps no session. The migrator joins this transaction, and commits it.
      await client.query('begin isolation level read committed');
      await client.query('select pg_advisory_xact_lock(hashtext($1))', [tables.SCHEMA]);
      await migrate(drizzle(client), {
        migrationsFolder: packagePath('src/store/migrations/postgres'),
        migrationsSchema: tables.SCHEMA,
      });
    } finally {
      client.release(true);
    }
    return { db: drizzle(pool), tables, close: () => pool.end() };
  } catch (error) {
    await pool.end();
    throw error;
  }
}
