import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { folder } from '../support/files.js';
import { stores } from '../support/postgres.js';
import { eventually, openAgent, startService } from '../support/product.js';

/** It blocks its thread until the file "go" is there. */
const BLOCKING = `import { appendFileSync, existsSync } from 'node:fs';
  export default { name: 'pay', timeoutMs: 60000, run() {
    appendFileSync('ledger', 'paid;');
    while (!existsSync('go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    return 'first';
  } };`;
const call = { name: 'pay', requestId: 'r' };

describe.each(stores())('on %s', (_, newStore) => {
  async function startBlockedWrite() {
    const cwd = folder({ 'skills/pay.js': BLOCKING });
    const store = { dataDir: folder(), ...newStore() };
    const service = await startService(['--data', store.dataDir], {
      cwd,
      env: { DATABASE_URL: store.databaseUrl ?? '' },
    });
    const finish = () => writeFileSync(join(cwd, 'go'), '');
    onTestFinished(finish);
    const first = service.post('/dispatch', call);
    await eventually(() => expect(existsSync(join(cwd, 'ledger'))).toBe(true));
    const other = await openAgent({ ...store, skills: [{ name: 'pay', run: () => 'second' }] });
    return { service, first, other, finish };
  }

  /** As if the lease had run out while the store was down. */
  function letLeaseRunOut() {
    vi.setSystemTime(Date.now() + 60_000);
    onTestFinished(() => vi.useRealTimers());
  }

  it('does not take a write for dead because its thread is busy and its lease has run out', async () => {
    const { first, other, finish } = await startBlockedWrite();
    letLeaseRunOut();
    await expect(other.settle({ requestId: 'r', happened: false })).rejects.toThrow('still running');
    const repeats = Array.from({ length: 300 }, () => other.dispatch(call));
    await expect(other.settle({ requestId: 'r', happened: false })).rejects.toThrow('still running');
    finish();
    const results = [(await first).body, ...(await Promise.all(repeats))];
    expect(new Set(results.map(({ summary }) => summary))).toEqual(new Set(['first']));
  });

  it('lets nobody but its owner end a claim', async () => {
    const { service, first, other, finish } = await startBlockedWrite();
    service.child.kill('SIGSTOP');
    onTestFinished(() => service.child.kill('SIGCONT'));
    expect((await other.dispatch(call)).error.code).toBe('outcome_unknown');
    await other.settle({ requestId: 'r', happened: false });
    await other.dispatch(call);
    finish();
    service.child.kill('SIGCONT');
    await first;
    expect((await other.dispatch(call)).summary).toBe('second');
  });
});
