import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { SkillError, SkillRouterError } from 'skill-router';
import { expect, it, vi } from 'vitest';
import { folder } from '../support/files.js';
import { CLI, command, eventually, openAgent, startNode } from '../support/product.js';

const parameters = { properties: { n: { type: 'integer' } } };

it('runs each key once, in any interleaving of two agents on one store', async () => {
  const ran = [];
  const run = ({ n }, { requestId }) => setTimeout(2, [ran.push(requestId), n]);
  const options = { skills: [{ name: 'pay', parameters, run }], dataDir: folder() };
  const agents = [await openAgent(options), await openAgent(options)];
  let round = 0;
  const holds = async (calls) => {
    const idOf = (key) => `${round}-${key}`;
    round++;
    ran.length = 0;
    const results = await Promise.all(
      calls.map(([agent, key, n]) =>
        agents[agent].dispatch({ name: 'pay', arguments: { n }, requestId: idOf(key) }),
      ),
    );
    expect(ran.toSorted()).toEqual([...new Set(calls.map(([, key]) => idOf(key)))].sort());
    results.forEach((result, at) => {
      const { data } = results.find(
        ({ requestId, status }) => requestId === result.requestId && status === 'ok',
      ).debug;
      expect(result.error?.code ?? result.debug.data).toEqual(
        data[1] === calls[at][2] ? data : 'request_conflict',
      );
    });
  };
  await fc.assert(fc.asyncProperty(fc.array(fc.tuple(fc.nat(1), fc.nat(2), fc.nat(1))), holds), {
    seed: 1,
    numRuns: 25,
  });
});

it('leaves the key free after a dry run, a refusal or a failure with no effect', async () => {
  const run = vi
    .fn()
    .mockRejectedValueOnce(new SkillError('busy', { noEffect: true }))
    .mockRejectedValue(new Error('half done'));
  const agent = await openAgent({ skills: [{ name: 'pay', parameters, run }] });
  const pay = (n, dryRun) => agent.dispatch({ name: 'pay', arguments: { n }, requestId: 'r', dryRun });
  await pay(1, true);
  await pay('many');
  expect([(await pay(2)).summary, (await pay(3)).summary, (await pay(3)).summary]).toEqual([
    'busy',
    'half done',
    'half done',
  ]);
  expect(run).toHaveBeenCalledTimes(2);
});

it('does not do a write again that another skill did in its place', async () => {
  const run = vi.fn().mockRejectedValueOnce(new SkillError('down', { noEffect: true }));
  const agent = await openAgent({
    skills: [
      { name: 'pay', onFailure: 'pay_by_post', run },
      { name: 'pay_by_post', run: () => 'posted' },
    ],
  });
  for (const _ of [1, 2])
    expect((await agent.dispatch({ name: 'pay', requestId: 'r' })).summary).toBe('posted');
  expect(run).toHaveBeenCalledOnce();
});

it('does not know the outcome of a write that timed out, even after its trace has expired', async () => {
  const run = vi.fn(() => setTimeout(100));
  const options = { skills: [{ name: 'pay', timeoutMs: 10, run }], dataDir: folder(), retentionDays: 0 };
  const first = await openAgent(options);
  expect((await first.dispatch({ name: 'pay', requestId: 'r' })).error.code).toBe('timeout');
  await first.close();
  const later = await openAgent(options);
  await expect(later.trace('r')).rejects.toThrow('no trace');
  expect((await later.dispatch({ name: 'pay', requestId: 'r' })).error.code).toBe('outcome_unknown');
  expect(run).toHaveBeenCalledOnce();
});

it('does not repeat a write whose process was killed', async () => {
  const skill = `import { appendFileSync } from 'node:fs';
    export default { name: 'pay', run: () => new Promise(() => appendFileSync('ledger', 'paid;')) };`;
  const cwd = folder({ 'skills/pay.js': skill });
  const args = ['call', 'pay', '--request-id', 'r'];
  const { child } = startNode([CLI, ...args], { cwd });
  await eventually(() => expect(existsSync(join(cwd, 'ledger'))).toBe(true));
  child.kill('SIGKILL');
  expect((await command(args, { cwd })).stdout).toContain('outcome_unknown');
  expect(readFileSync(join(cwd, 'ledger'), 'utf8')).toBe('paid;');
});

it('does not know the outcome of a write during which the store failed', async () => {
  const run = vi.fn().mockRejectedValue(new SkillRouterError('store_unavailable', 'no connection'));
  const agent = await openAgent({ skills: [{ name: 'pay', run }] });
  for (const _ of [1, 2])
    expect((await agent.dispatch({ name: 'pay', requestId: 'r' })).error.code).toBe('outcome_unknown');
  expect(run).toHaveBeenCalledOnce();
});
