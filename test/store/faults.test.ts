import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folder } from '../support/files.js';
import { stores } from '../support/postgres.js';
import { openAgent, startNode } from '../support/product.js';
import { calling, completion, standIn } from '../support/stand-ins.js';
import { after, FILES, interceptOperations, optionsFor, send } from '../support/store-faults.mjs';

const WRITES = { chat: ['charge', 'note', 'ship'], workflow: ['charge', 'ship'] };
const STEPS = {
  chat: { note: 'write 1', charge: 'write 2/charge', ship: 'write 2/ship' },
  workflow: { charge: 'charge', ship: 'ship' },
};
const fail = () => {
  throw new Error('injected');
};
/** What becomes of an operation that is `past` the chosen one. */
const FAULTS = {
  'is refused': (operate, past) => (past === 0 ? fail() : operate()),
  'lands, and its answer is lost': (operate, past) => (past === 0 ? after(operate, fail) : operate()),
  'begins an outage': fail,
};

describe.each(stores())('on %s', (_, newStore) => {
  describe.each(Object.keys(WRITES))('a %s', (kind) => {
    async function setUp() {
      // The model repeats its first batch, and its workflow.
      const batch = [
        ['look', {}],
        ['note', {}],
      ];
      const replies = [batch, batch, [['order', {}]], [['order', {}]]];
      const server = await standIn(({ body: { messages } }) => {
        const calls = replies[messages.filter(({ role }) => role === 'assistant').length];
        return completion(calls ? calling(...calls) : 'Done.');
      });
      const root = folder({ ...FILES, ledger: '' });
      const options = { dataDir: folder(), ...newStore(), root, llm: { baseURL: server.url, model: 'm' } };
      const agent = await openAgent(optionsFor(options));
      await agent.approvals();
      const ran = (requestId) =>
        readFileSync(join(root, 'ledger'), 'utf8')
          .split('\n')
          .filter((line) => line.startsWith(`${requestId} `))
          .map((line) => line.split(' ')[1])
          .sort();
      return { agent, options, ran };
    }
    const errorsOf = (result) => (result.calls ?? result.steps).flatMap(({ error }) => error?.code ?? []);

    it.each(Object.keys(FAULTS))('makes each write once if any one operation %s', async (fault) => {
      const { agent, ran } = await setUp();
      let count = 0;
      for (let seen = 0; seen >= count;) {
        [count, seen] = [count + 1, 0];
        interceptOperations((operate) => (++seen < count ? operate() : FAULTS[fault](operate, seen - count)));
        await send(agent, kind, String(count)).catch(({ code }) => expect(code).toBe('store_unavailable'));
        interceptOperations();
        expect(errorsOf(await send(agent, kind, String(count))), `operation ${count}`).toEqual([]);
        expect(ran(count), `operation ${count}`).toEqual(WRITES[kind]);
      }
      expect(count).toBeGreaterThan(15);
    });

    it('makes each write once, or says that it is unknown, if killed after any operation', async () => {
      const { agent, options, ran } = await setUp();
      const killed = [];
      for (let count = 1; ; count++) {
        const args = [resolve('test/support/killed-request.mjs'), JSON.stringify({ kind, count, options })];
        const { code, stderr } = await startNode(args).exited;
        expect(stderr).toBe('');
        if (code === 0) break;
        killed.push(String(count));
      }

      const doubts = [];
      const retry = async (requestId) => {
        const errors = errorsOf(await send(agent, kind, requestId));
        if (errors.length === 0) return expect(ran(requestId), requestId).toEqual(WRITES[kind]);
        expect(new Set(errors), requestId).toEqual(new Set(['outcome_unknown']));
        for (const [name, step] of Object.entries(STEPS[kind])) {
          const happened = ran(requestId).includes(name);
          await agent.settle({ requestId, step, happened }).then(
            () => doubts.push(`${name} ${happened}`),
            ({ code }) => expect(code).toBe('not_found'),
          );
        }
        expect(errorsOf(await send(agent, kind, requestId)), requestId).toEqual([]);
        expect(ran(requestId), requestId).toEqual(WRITES[kind]);
      };
      await Promise.all(killed.map(retry));
      // Each write was killed both just before it ran and just after.
      expect(new Set(doubts)).toEqual(
        new Set(WRITES[kind].flatMap((name) => [`${name} false`, `${name} true`])),
      );
    }, 300_000);
  });
});
