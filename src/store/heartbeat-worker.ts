import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { Database, DatabaseAddress } from './database.js';
import { BEAT_MS, leaseEnd } from './lease.js';

export type HeartbeatMessage = { owner: string; isAlive: boolean } | 'stop';

const owners = new Set<string>();
let database: Database | undefined;
let beating: Promise<void> | undefined;
const stopping = new AbortController();

async function renew(): Promise<void> {
  // Most writes end before their first beat, so nothing is loaded until one does not.
  const [{ Database }, { inArray }] = await Promise.all([import('./database.js'), import('drizzle-orm')]);
  database ??= new Database(workerData as DatabaseAddress);
  await database.query(({ db, tables: { writes } }) =>
    db
      .update(writes)
      .set({ aliveUntil: leaseEnd() })
      .where(inArray(writes.owner, [...owners])),
  );
}

async function beat(): Promise<void> {
  while (await sleep(BEAT_MS, true, stopping).catch(() => false)) {
    if (owners.size === 0) break;
    // While the store is down, nobody can take a write for dead either.
    await renew().catch(() => undefined);
  }
  beating = undefined;
}

parentPort?.on('message', async (message: HeartbeatMessage) => {
  if (message === 'stop') {
    stopping.abort();
    await beating;
    await database?.close();
    parentPort?.close();
  } else if (message.isAlive) {
    owners.add(message.owner);
    beating ??= beat();
  } else {
    owners.delete(message.owner);
  }
});
