import { setTimeout } from 'node:timers/promises';
import { createApp, SkillError } from 'skill-router';
import { describe, expect, it, vi } from 'vitest';
import { names, openAgent, post } from '../support/product.js';

const parameters = { type: 'dict', properties: { n: { type: 'int' } }, required: ['n'] };

it('wraps a result, generating the ids', async () => {
  const agent = await openAgent({ skills: [{ name: 'double', parameters, run: ({ n }) => ({ n: 2 * n }) }] });
  expect(await agent.dispatch({ name: 'double', arguments: '{"n": 2}' })).toEqual({
    skill: 'double',
    operation: 'write',
    status: 'ok',
    summary: '{"n":4}',
    debug: { data: { n: 4 } },
    sessionId: expect.any(String),
    requestId: expect.any(String),
  });
});

it.each([
  ['skill_not_found', { name: 'other' }],
  ['invalid_intent_format', { name: 'a', arguments: '[1]' }],
  ['invalid_arguments', { name: 'a', arguments: { n: 'many' } }],
  ['approval_required', { name: 'guarded' }],
  ['skill_execution_failed', { name: 'definition' }],
])('returns %s as data, and runs nothing', async (code, call) => {
  const run = vi.fn();
  const skills = [
    { name: 'a', parameters, run },
    { name: 'guarded', confirm: true, run },
    { name: 'definition' },
  ];
  expect(await (await openAgent({ skills })).dispatch(call)).toMatchObject({
    status: 'error',
    error: { code },
  });
  expect(run).not.toHaveBeenCalled();
});

const callOn = async (skill, args, more = []) =>
  (await openAgent({ skills: [{ name: 'a', effect: 'read', ...skill }, ...more] })).dispatch({
    name: 'a',
    arguments: args,
  });

describe('failures', () => {
  it('keeps the stack from the model, and checks the output', async () => {
    const thrown = await callOn({ run: () => JSON.parse('{') });
    expect(thrown.error.code).toBe('skill_execution_failed');
    expect(JSON.stringify(thrown)).not.toMatch(/\bat .*:\d+/);
    const output = { type: 'object', required: ['total'] };
    expect((await callOn({ output, run: () => ({}) })).error).toMatchObject({
      code: 'invalid_output',
      message: expect.stringContaining('"total"'),
    });
  });

  it('aborts a call whose time is up', async () => {
    const aborted = vi.fn();
    const run = (_, { signal }) => new Promise(() => signal.addEventListener('abort', aborted));
    expect((await callOn({ timeoutMs: 20, run })).error.code).toBe('timeout');
    expect(aborted).toHaveBeenCalledOnce();
  });

  it.each([
    ['read', 3],
    ['write', 1],
  ])('tries a failing %s %i times', async (effect, times) => {
    const run = vi.fn().mockRejectedValue(new Error('down'));
    await callOn({ effect, retries: 2, run });
    expect(run).toHaveBeenCalledTimes(times);
  });

  it('gives a declared lesser answer, but not for a write that may have happened', async () => {
    const run = () => Promise.reject(new SkillError('down'));
    const other = { name: 'b', effect: 'read', run: () => 'from b' };
    expect(await callOn({ run, onFailure: () => 'cached' })).toMatchObject({
      summary: 'cached',
      degraded: 'a failed: down',
    });
    expect((await callOn({ run, onFailure: 'b' }, {}, [other])).summary).toBe('from b');
    expect((await callOn({ run, effect: 'write', onFailure: 'b' }, {}, [other])).status).toBe('error');
  });

  it('is not stalled by a pattern', async () => {
    for (const pattern of ['^(a+)+$', '^(?=a)(a+)+$']) {
      const schema = { properties: { text: { type: 'string', pattern } } };
      expect(
        (await callOn({ parameters: schema, run() {} }, { text: `${'a'.repeat(60)}!` })).error.code,
      ).toBe('invalid_arguments');
    }
  });
});

it('translates an everyday value, or returns the choices and runs nothing', async () => {
  const agent = await openAgent();
  const sales = (department) => agent.dispatch({ name: 'query_sales', arguments: { department } });
  expect((await sales('销售一部')).debug.data.breakdown).toEqual([expect.stringContaining('Sales Team 1')]);
  expect((await sales('销售')).error.choices).toHaveLength(2);
  expect((await sales('Legal')).error.choices).toHaveLength(3);
});

it('hides a forbidden skill everywhere, and refuses it', async () => {
  const agent = await openAgent({ permissions: ['chat:send'] });
  const answers = [
    await agent.route({ query: 'use send_email to email Sam', allow: ['send_email', 'get_weather'] }),
    await agent.dispatch({ name: 'general_fallback', arguments: { request: 'send an email' } }),
    await agent.dispatch({ name: 'send_mail' }),
    await (await createApp(agent).request('/skills')).json(),
  ];
  expect(JSON.stringify(answers)).not.toContain('send_email');
  expect(names(answers[0])).toEqual(['get_weather']);
  expect(answers[2].error.available).toContain('send_chat_message');
  expect((await agent.dispatch({ name: 'send_email' })).error.code).toBe('permission_denied');
});

it('cuts a long result at a line’s end, and pages through all of it', async () => {
  const text = Array.from({ length: 90 }, (_, n) => `第 ${n} line of the result 🙂\n`).join('');
  const agent = await openAgent({ skills: [{ name: 'long', effect: 'read', run: () => text }] });
  const { summary, ref } = await agent.dispatch({ name: 'long' });
  expect(summary).toMatch(/🙂\n… \[/);
  let read = '';
  for (let offset = 0; offset !== undefined;) {
    const page = await agent.dispatch({ name: 'read_more_of_result', arguments: { ref, offset } });
    expect(page.summary.length).toBeLessThanOrEqual(500);
    read += page.debug.data.text;
    offset = page.debug.data.next;
  }
  expect(read).toBe(text);
  expect(
    (await agent.dispatch({ name: 'read_more_of_result', arguments: { ref } }, { name: 'other' })).status,
  ).toBe('error');
});

it('validates a dry run, runs nothing, and marks the mock', async () => {
  const run = vi.fn();
  const agent = await openAgent({ skills: [{ name: 'a', parameters, confirm: true, mock: { id: 7 }, run }] });
  expect(await agent.dispatch({ name: 'a', arguments: { n: 1 }, dryRun: true })).toMatchObject({
    dryRun: true,
    debug: { data: { id: 7 } },
  });
  expect((await agent.dispatch({ name: 'a', dryRun: true })).error.code).toBe('invalid_arguments');
  expect(run).not.toHaveBeenCalled();
});

describe('approval', () => {
  it.each([true, false])('over HTTP is for the exact call, once: %s', async (approve) => {
    const run = vi.fn(({ n }) => setTimeout(20, n));
    const agent = await openAgent({ skills: [{ name: 'a', parameters, confirm: true, run }] });
    const { request } = createApp(agent);
    const { body: waiting } = await post(request, '/dispatch', { name: 'a', arguments: '{n: "3"}' });
    expect(waiting).toMatchObject({ error: { code: 'approval_required' }, arguments: { n: 3 } });
    await expect(agent.decide(waiting.approvalId, { approve }, { name: 'other' })).rejects.toThrow(
      'No call is waiting',
    );

    const answers = await Promise.all(
      [1, 2].map(() => post(request, `/approvals/${waiting.approvalId}`, { approve })),
    );
    expect(answers.map(({ status }) => status)).toEqual([200, 404]);
    expect(answers[0].body).toMatchObject({ status: approve ? 'ok' : 'error', requestId: waiting.requestId });
    expect(run.mock.calls.map(([args]) => args)).toEqual(approve ? [{ n: 3 }] : []);
  });

  it('by callback runs what was shown, whatever the callback does to it', async () => {
    const approve = (proposal) => ++proposal.arguments.n > 0;
    const agent = await openAgent({
      approve,
      skills: [{ name: 'a', parameters, confirm: true, run: ({ n }) => n }],
    });
    expect((await agent.dispatch({ name: 'a', arguments: { n: 1 } })).debug.data).toBe(1);
  });
});
