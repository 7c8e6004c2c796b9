import { SkillError } from 'skill-router';
import { describe, expect, it, vi } from 'vitest';
import { folder } from '../support/files.js';
import { stores } from '../support/postgres.js';
import { openAgent } from '../support/product.js';
import { scriptedLlm } from '../support/stand-ins.js';

const AWKWARD = "nul \0, quote ', 中文, 🙂";
const other = { name: 'other' };

describe.each(stores())('%s', (_, newStore) => {
  const twoAgents = (options) => {
    const shared = { ...newStore(), ...options };
    return Promise.all([openAgent(shared), openAgent(shared)]);
  };

  it('loses no update to state, and keeps it to its skill, session and caller', async () => {
    const run = (_, { state }) => state.update(AWKWARD, (count = 0) => count + 1);
    const agents = await twoAgents({
      skills: [
        { name: 'a', run },
        { name: 'b', run },
      ],
    });
    const count = async (name, sessionId, caller, at = 0) =>
      (await agents[at % 2].dispatch({ name, sessionId }, caller)).debug.data;
    await Promise.all(Array.from({ length: 20 }, (_, at) => count('a', 's', undefined, at)));
    expect([
      await count('a', 's'),
      await count('b', 's'),
      await count('a', 't'),
      await count('a', 's', other),
    ]).toEqual([21, 1, 1, 1]);
  });

  it('claims, frees, finishes and settles a write’s key', async () => {
    const run = vi
      .fn()
      .mockRejectedValueOnce(new SkillError('busy', { noEffect: true }))
      .mockRejectedValueOnce(new Error('broke'))
      .mockReturnValue(AWKWARD);
    const [one, two] = await twoAgents({ skills: [{ name: 'pay', run }] });
    const pay = async (agent) => (await agent.dispatch({ name: 'pay', requestId: 'r' })).summary;
    expect([await pay(one), await pay(two), await pay(one)]).toEqual(['busy', 'broke', 'broke']);
    await two.settle({ requestId: 'r', happened: false });
    expect(await Promise.all([one, two, one, two].map(pay))).toEqual(Array(4).fill(AWKWARD));
    await expect(two.settle({ requestId: 'r', happened: false })).rejects.toThrow('no write in doubt');
    expect(run).toHaveBeenCalledTimes(3);
  });

  it('shares approvals, workflow runs, results and traces, each with its caller alone', async () => {
    const flow = folder({ 'flow.workflow.yaml': 'steps: [{skill: long}, {skill: pay}]' });
    const long = vi.fn(() => AWKWARD.repeat(100));
    const [one, two] = await twoAgents({
      skills: [flow, { name: 'long', effect: 'read', run: long }, { name: 'pay', confirm: true, run() {} }],
    });
    const { approvalId, requestId, steps } = await one.runWorkflow('flow');
    expect([await two.approvals(), await two.approvals(other)]).toMatchObject([[{ approvalId }], []]);
    expect((await two.decide(approvalId, { approve: true })).status).toBe('ok');
    expect(long).toHaveBeenCalledOnce();

    const read = async (caller) =>
      (await two.dispatch({ name: 'read_more_of_result', arguments: { ref: steps[0].ref } }, caller)).summary;
    expect([await read(), await read(other)]).toEqual([
      expect.stringContaining(AWKWARD),
      expect.stringContaining('No result'),
    ]);
    expect((await one.trace(requestId)).events.at(-1)).toMatchObject({ type: 'response', status: 'ok' });
    await expect(one.trace(requestId, other)).rejects.toThrow('no trace');
  });

  it('shares conversations and feedback', async () => {
    const server = await scriptedLlm('ok');
    const [one, two] = await twoAgents({ skills: [{ name: 'a' }], llm: server.llm });
    for (const [at, agent] of [one, two, one].entries())
      await agent.chat({ message: `${at} ${AWKWARD}`, sessionId: 's' });
    expect(server.requests[2].body.messages.map(({ content }) => content[0])).toEqual([...'0o1o2']);
    const lesson = await one.teach({ skill: 'a', query: AWKWARD });
    expect([await two.lessons(), await two.forget(lesson.id), await one.lessons()]).toEqual([
      [lesson],
      lesson,
      [],
    ]);
  });
});
