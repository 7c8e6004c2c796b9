import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { folder } from '../support/files.js';
import { stores } from '../support/postgres.js';
import { openAgent } from '../support/product.js';
import { calling, scriptedLlm } from '../support/stand-ins.js';
import { FLOW, REQUESTS, skillsFor } from '../support/version-1.mjs';

const FIXTURES = 'test/fixtures/version-1';
const RECORDED_AT = Date.parse('2027-01-04T23:00Z');

describe.each(stores())('a store of version 1, on %s', (_, newStore) => {
  async function upgrade(daysLater, ...replies) {
    vi.setSystemTime(RECORDED_AT + daysLater * 86_400_000);
    onTestFinished(() => vi.useRealTimers());
    const store = newStore(join(FIXTURES, 'postgres.sql'));
    if (store.dataDir) copyFileSync(join(FIXTURES, 'store.db'), join(store.dataDir, 'store.db'));
    const [ran, server] = [[], await scriptedLlm(...replies)];
    const agent = await openAgent({ ...store, skills: [folder(FLOW), ...skillsFor(ran)], llm: server.llm });
    return { agent, ran, server };
  }

  it.each([0, 30])('still counts its writes as done after %i days', async (days) => {
    const { agent, ran } = await upgrade(days, calling(['pay', { cents: 2 }]), 'Paid.');
    const other = await agent.dispatch({ ...REQUESTS.paid, arguments: { cents: 9 } });
    expect(other.error.code).toBe('request_conflict');
    await expect(agent.chat({ message: 'pay', requestId: 'paid' })).rejects.toThrow('different request');

    expect((await agent.dispatch(REQUESTS.paid)).summary).toBe('pay 1');
    expect((await agent.dispatch(REQUESTS.unknown)).error.code).toBe('outcome_unknown');
    expect(await agent.chat(REQUESTS.chat)).toMatchObject({ reply: 'Paid.', calls: [{ summary: 'pay 3' }] });
    expect((await agent.runWorkflow('order', REQUESTS.flow)).steps[0].summary).toBe('pay 4');
    expect(ran).toEqual([]);
  });

  it('keeps its approvals, state, conversations, lessons and traces', async () => {
    const { agent, ran, server } = await upgrade(0, 'Yes.');
    const [call, flow] = await agent.approvals();
    expect((await agent.dispatch(REQUESTS.waiting)).approvalId).toBe(call.approvalId);
    expect((await agent.runWorkflow('order', REQUESTS.flow)).approvalId).toBe(flow.approvalId);
    await agent.decide(call.approvalId, { approve: false });
    expect((await agent.decide(flow.approvalId, { approve: true })).status).toBe('ok');
    expect([(await agent.dispatch(REQUESTS.waiting)).error.code, ...ran]).toEqual([
      'permission_denied',
      'wire',
    ]);

    expect((await agent.dispatch(REQUESTS.counted)).debug.data).toBe(2);
    await agent.chat({ message: 'did that work?', sessionId: 's' });
    expect(server.requests[0].body.messages[0].content).toBe(REQUESTS.chat.message);
    expect(await agent.lessons()).toMatchObject([{ query: 'settle up' }]);
    expect((await agent.trace('paid')).events.at(-1)).toMatchObject({ type: 'call', summary: 'pay 1' });
  });
});
