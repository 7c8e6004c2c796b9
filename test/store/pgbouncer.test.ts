import { spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, it, onTestFinished, vi } from 'vitest';
import { POSTGRES_BIN, startPostgres } from '../support/postgres.js';
import { eventually, openAgent } from '../support/product.js';

const { PGBOUNCER } = process.env;
const postgres = POSTGRES_BIN && PGBOUNCER && startPostgres();

it.skipIf(!postgres)(
  'migrates and writes behind PgBouncer in transaction mode, and leaves no lock',
  async () => {
    const { socketFolder: cwd, user } = postgres;
    const direct = postgres.newDatabase();
    const settings = `[databases]\n* = host=${cwd} user=test\n[pgbouncer]\nunix_socket_dir = ${cwd}\nauth_type = any
pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n`;
    writeFileSync(join(cwd, 'pgbouncer.ini'), settings);
    const bouncer = spawn(PGBOUNCER, ['pgbouncer.ini'], { cwd, ...user, stdio: 'ignore' });
    onTestFinished(() => bouncer.kill());
    await eventually(() => expect(existsSync(join(cwd, '.s.PGSQL.6432'))).toBe(true));

    const [run, onWarning] = [vi.fn(), vi.fn()];
    const options = { databaseUrl: `${direct}&port=6432`, skills: [{ name: 'pay', run }], onWarning };
    const agents = await Promise.all([1, 2, 3, 4].map(() => openAgent(options)));
    const results = await Promise.all(agents.map((agent) => agent.dispatch({ name: 'pay', requestId: 'r' })));
    expect([results.map(({ status }) => status), run.mock.calls.length, onWarning.mock.calls]).toEqual([
      Array(4).fill('ok'),
      1,
      [],
    ]);

    const pool = new pg.Pool({ connectionString: direct });
    onTestFinished(() => pool.end());
    expect((await pool.query("select 1 from pg_locks where locktype = 'advisory'")).rows).toEqual([]);
  },
);
