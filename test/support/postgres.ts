import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chownSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { folder, lastingFolder } from './files.js';

export const POSTGRES_BIN = process.env.POSTGRES_BIN;

/** A real server for one test file, on a socket in a temporary folder. */
export function startPostgres() {
  const root = lastingFolder();
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const user = process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
  if (user.uid) chownSync(root, user.uid, user.gid);
  const run = (program, ...args) =>
    execFileSync(join(POSTGRES_BIN, program), args, { ...user, cwd: root, stdio: 'ignore' });

  const start = () => run('pg_ctl', 'start', '-w', '-D', 'data', '-l', 'log', '-o', `-h '' -k ${root} -F`);
  const stop = () => run('pg_ctl', 'stop', '-w', '-D', 'data', '-m', 'immediate');
  run('initdb', '-D', 'data', '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  start();
  afterAll(stop);
  return {
    start,
    stop,
    socketFolder: root,
    user,
    /** `dump` is a file of SQL to fill it from. */
    newDatabase(dump) {
      const name = `d${randomUUID().slice(0, 8)}`;
      run('createdb', '-h', root, '-U', 'test', name);
      if (dump)
        execFileSync(join(POSTGRES_BIN, 'psql'), [
          '-h',
          root,
          '-U',
          'test',
          '-v',
          'ON_ERROR_STOP=1',
          '-f',
          dump,
          name,
        ]);
      return `postgres://test@/${name}?host=${root}`;
    },
  };
}

/** For each database that can be tested here, its name and a function that gives the options of a new, empty one. */
export function stores() {
  const postgres = POSTGRES_BIN && startPostgres();
  return [
    ['SQLite', () => ({ dataDir: folder() })],
    ...(postgres ? [['PostgreSQL', (dump) => ({ databaseUrl: postgres.newDatabase(dump) })]] : []),
  ];
}
