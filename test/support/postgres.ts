import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chownSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { lastingFolder } from './files.js';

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
    newDatabase() {
      const name = `d${randomUUID().slice(0, 8)}`;
      run('createdb', '-h', root, '-U', 'test', name);
      return `postgres://test@/${name}?host=${root}`;
    },
  };
}
