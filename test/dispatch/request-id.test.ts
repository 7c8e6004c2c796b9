import { setImmediate } from 'node:timers/promises';
import { createApp, createConversation, SkillError } from 'skill-router';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { folder } from '../support/files.js';
import { stores } from '../support/postgres.js';
import { openAgent, post } from '../support/product.js';
import { calling, scriptedLlm } from '../support/stand-ins.js';

const parameters = { properties: { n: { type: 'integer' }, m: { type: 'integer' } } };
const DAY_MS = 86_400_000;

function later(ms) {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => vi.useRealTimers());
}

describe.each(stores())('on %s', (_, newStore) => {
  async function setUp(more) {
    const run = vi.fn((_, { sessionId }) => sessionId);
    const skills = [
      folder({ 'flow.workflow.yaml': 'steps: [{skill: pay}]' }),
      { name: 'pay', parameters, run },
      { name: 'wire', parameters, run, confirm: true },
      { name: 'look', parameters, effect: 'read', run },
    ];
    const options = { ...newStore(), skills, llm: (await scriptedLlm('Hello.')).llm, ...more };
    return { agent: await openAgent(options), reopen: () => openAgent(options), run };
  }
  const codeOf = (result) => result.then(({ error }) => error?.code ?? 'ok').catch(({ code }) => code);

  it('refuses any other request under an id', async () => {
    const { agent, run } = await setUp();
    const kinds = [
      (ids) => agent.dispatch({ name: 'pay', ...ids }),
      (ids) => agent.dispatch({ name: 'pay', arguments: { n: 1 }, ...ids }),
      (ids) => agent.dispatch({ name: 'pay', session: { user: 'other' }, ...ids }),
      (ids) => agent.dispatch({ name: 'pay', ...ids, sessionId: 'other' }),
      (ids) => agent.dispatch({ name: 'look', ...ids }),
      (ids) => agent.dispatch({ name: 'flow', ...ids }),
      (ids) => agent.runWorkflow('flow', ids),
      (ids) => agent.chat({ message: 'hi', ...ids }),
      (ids) => agent.chat({ message: 'hi', history: [{ role: 'user', content: 'before' }], ...ids }),
    ];
    for (const [at, first] of kinds.entries()) {
      const ids = { requestId: `r${at}`, sessionId: 's' };
      await first(ids);
      expect(await Promise.all(kinds.map((second) => codeOf(second(ids))))).toEqual(
        kinds.map((second) => (second === first ? 'ok' : 'request_conflict')),
      );
    }
    // Six writes, and the read twice.
    expect(run).toHaveBeenCalledTimes(8);
  });

  it('gives a retry the first try’s session, however it spells the call and however late it is', async () => {
    const { agent, reopen, run } = await setUp();
    const { requestId } = await agent.dispatch({
      name: 'pay',
      arguments: { n: 1, m: 2 },
      sessionId: 'first',
    });
    later(30 * DAY_MS);
    const retry = { name: 'pay', arguments: '{"m": "2", "n": 1}', requestId };
    const restarted = await reopen();
    expect(await restarted.dispatch(retry)).toMatchObject({ summary: 'first', sessionId: 'first' });
    expect(await codeOf(restarted.dispatch({ ...retry, sessionId: 'second' }))).toBe('request_conflict');
    expect(run).toHaveBeenCalledOnce();
  });

  it('keeps the session of a write that had no effect', async () => {
    const { agent, run } = await setUp();
    run.mockRejectedValueOnce(new SkillError('busy', { noEffect: true }));
    await agent.dispatch({ name: 'pay', requestId: 'r', sessionId: 'first' });
    expect(await codeOf(agent.dispatch({ name: 'look', requestId: 'r' }))).toBe('request_conflict');
    expect((await agent.dispatch({ name: 'pay', requestId: 'r' })).summary).toBe('first');
  });

  it('keeps the id for a repeat that succeeds after the first try had no effect', async () => {
    const { agent, run } = await setUp();
    run.mockRejectedValueOnce(new SkillError('busy', { noEffect: true }));
    const call = { name: 'pay', requestId: 'r', sessionId: 's' };
    await Promise.all([agent.dispatch(call), agent.dispatch(call)]);
    expect(await codeOf(agent.dispatch({ ...call, session: { user: 'other' } }))).toBe('request_conflict');
    expect(await codeOf(agent.dispatch({ ...call, arguments: { n: 1 } }))).toBe('request_conflict');
    expect(await codeOf(agent.dispatch(call))).toBe('ok');
    expect(run).toHaveBeenCalledTimes(2);
  });

  it('gives the id of a write that had no effect to only one of those that replace it', async () => {
    const { agent, run } = await setUp();
    run.mockRejectedValueOnce(new SkillError('busy', { noEffect: true }));
    const pay = (n) => codeOf(agent.dispatch({ name: 'pay', arguments: { n }, requestId: 'r' }));
    await pay(0);
    const codes = await Promise.all([1, 2, 3].map(pay));
    expect(codes.toSorted()).toEqual(['ok', 'request_conflict', 'request_conflict']);
    expect(await Promise.all([1, 2, 3].map(pay))).toEqual(codes);
  });

  it('has one approval for all retries, and a decline is final', async () => {
    const { agent, reopen, run } = await setUp();
    const call = { name: 'wire', requestId: 'r' };
    const tries = await Promise.all([1, 2, 3].map(() => agent.dispatch(call)));
    expect((await agent.approvals()).map(({ approvalId }) => approvalId)).toEqual([
      ...new Set(tries.map(({ approvalId }) => approvalId)),
    ]);
    expect(await codeOf(agent.dispatch({ ...call, arguments: { n: 1 } }))).toBe('request_conflict');
    await agent.decide(tries[0].approvalId, { approve: false });
    expect(await codeOf(agent.decide(tries[0].approvalId, { approve: true }))).toBe('not_found');

    later(30 * DAY_MS);
    expect(await codeOf((await reopen()).dispatch(call))).toBe('permission_denied');
    expect([await agent.approvals(), run.mock.calls]).toEqual([[], []]);
  });

  it('does not ask the callback again after a decline', async () => {
    const approve = vi.fn().mockReturnValueOnce(false).mockReturnValue(true);
    const { agent } = await setUp({ approve });
    for (const _ of [1, 2])
      expect(await codeOf(agent.dispatch({ name: 'wire', requestId: 'r' }))).toBe('permission_denied');
    expect(approve).toHaveBeenCalledOnce();
  });

  it('asks the callback once for repeats that arrive together', async () => {
    const approve = vi.fn().mockReturnValueOnce(setImmediate(false)).mockReturnValue(true);
    const { agent, run } = await setUp({ approve });
    const codes = await Promise.all(
      [1, 2].map(() => codeOf(agent.dispatch({ name: 'wire', requestId: 'r' }))),
    );
    expect([codes, run.mock.calls]).toEqual([['permission_denied', 'permission_denied'], []]);
  });

  it('runs nothing on an expired approval, even before it is swept', async () => {
    const { agent, reopen, run } = await setUp();
    const call = { name: 'wire', requestId: 'r' };
    const { approvalId } = await agent.dispatch(call);
    later(DAY_MS - 60_000);
    const justSwept = await reopen();
    expect(await justSwept.approvals()).toHaveLength(1);
    later(120_000);
    expect(await justSwept.approvals()).toEqual([]);
    expect(
      (await post(createApp(justSwept).request, `/approvals/${approvalId}`, { approve: true })).status,
    ).toBe(404);
    expect(run).not.toHaveBeenCalled();
    const again = await justSwept.dispatch(call);
    expect((await justSwept.decide(again.approvalId, { approve: true })).status).toBe('ok');
  });

  it('uses up a yes, so that a write that is to run again is asked about again', async () => {
    const { agent, run } = await setUp();
    run.mockRejectedValueOnce(new Error('broke'));
    const call = { name: 'wire', requestId: 'r' };
    await agent.decide((await agent.dispatch(call)).approvalId, { approve: true });
    await agent.settle({ requestId: 'r', happened: false });
    expect(await codeOf(agent.dispatch(call))).toBe('approval_required');
  });
});

it('gives two conversations in one session keys of their own, and a message handed over twice one key', async () => {
  const run = vi.fn();
  const agent = await openAgent({ skills: [{ name: 'click', repeatable: true, run }] });
  const reply = calling(['click', {}]);
  for (const _ of [1, 2]) {
    const conversation = createConversation(agent, { sessionId: 's' });
    await conversation.tools([{ role: 'user', content: 'click' }]);
    await conversation.dispatch(reply);
    await conversation.dispatch(reply);
  }
  expect(run).toHaveBeenCalledTimes(2);
});

it('takes a new message for a new turn, in a history that is trimmed to a window', async () => {
  const run = vi.fn();
  const conversation = createConversation(await openAgent({ skills: [{ name: 'pay', run }] }));
  for (const content of ['pay', 'pay again']) {
    await conversation.tools([{ role: 'user', content }]);
    await conversation.dispatch(calling(['pay', {}]));
  }
  expect(run).toHaveBeenCalledTimes(2);
});
