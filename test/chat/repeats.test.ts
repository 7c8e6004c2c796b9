import { createApp, SkillError } from 'skill-router';
import { expect, it } from 'vitest';
import { folder } from '../support/files.js';
import { openAgent, post } from '../support/product.js';
import { calling, completion, scriptedLlm, standIn } from '../support/stand-ins.js';

const FLOW = `parameters: {properties: {n: {type: integer}}}
steps: [{skill: pay}, {skill: ship, arguments: {n: "\${input.n}"}}]`;

/** `ship` fails with 0, `hang` never answers, `busy` has no effect, and `wire` is declined. */
function optionsFor(ran) {
  const write = (name, more, act = () => {}) => ({
    name,
    parameters: { properties: { n: { type: 'integer' } } },
    run: ({ n = '' }) => ran.push(`${name}${n}`) && act(n),
    ...more,
  });
  const skills = [
    folder({ 'order.workflow.yaml': FLOW }),
    ...['pay', 'edit', 'commit'].map((name) => write(name)),
    write('click', { repeatable: true }),
    write('wire', { confirm: true }),
    write('ship', {}, (n) => n || Promise.reject(new Error('no courier'))),
    write('hang', { repeatable: true, timeoutMs: 5 }, () => new Promise(() => {})),
    write('busy', {}, () => Promise.reject(new SkillError('busy', { noEffect: true }))),
  ];
  return { skills, approve: () => ran.push('asked') < 0 };
}

/** Batches are parted by "|", and a call's last character may be its argument. "?" is not a valid one. */
const repliesOf = (script) =>
  script.split(' | ').map((batch) =>
    calling(
      ...batch.split(' ').map((call) => {
        const [, name, n] = call.match(/([a-z]+)(.?)/);
        return [name, n ? { n } : {}];
      }),
    ),
  );

it.each([
  ['a batch again', 'pay edit | pay edit | edit pay', 'pay edit'],
  ['part of a batch again', 'pay edit | pay', 'pay edit'],
  ['a batch again, a call at a time', 'pay edit commit | pay | edit | commit', 'pay edit commit'],
  ['a batch again, with its bad call mended', 'edit? pay | edit1 pay', 'pay edit1'],
  ['part of a batch again, beside a bad call', 'pay commit | edit? pay | edit1 pay', 'pay commit edit1'],
  ['a write again, after one that failed', 'pay | busy | pay', 'pay busy'],
  ['a write again, after another', 'edit1 | edit2 | edit1', 'edit1 edit2 edit1'],
  ['the same write after each change', 'edit1 commit | edit2 commit', 'edit1 commit edit2 commit'],
  ['clicks', 'click click | click pay | click pay', 'click click click pay click'],
  ['a write that timed out, even a click', 'hang | hang | pay | edit | hang', 'hang pay edit'],
  ['a call that was declined', 'wire | pay | edit | wire', 'asked pay edit'],
  ['a workflow that failed part-way', 'order0 | order0 | edit | commit | order0', 'pay ship0 edit commit'],
  [
    'that workflow with its input mended, then another',
    'order0 | order1 | order2',
    'pay ship0 ship1 pay ship2',
  ],
  ['its steps one by one', 'order0 | pay | ship1', 'pay ship0 ship1'],
  ['one of its steps, then that workflow mended', 'order0 | pay | order1', 'pay ship0 ship1'],
  ['its steps, then another order', 'order0 | pay | ship1 | order2', 'pay ship0 ship1 pay ship2'],
  ['two orders at once, of which one fails', 'order0 order1', 'pay ship0 pay ship1'],
])('runs what is meant when the model sends %s, and no more on a retry', async (_, script, expected) => {
  const ran = [];
  const { llm } = await scriptedLlm(...repliesOf(script), 'Done.');
  const agent = await openAgent({ ...optionsFor(ran), llm });
  const request = { message: 'go', requestId: 'r' };
  expect((await agent.chat(request)).reply).toBe('Done.');
  await agent.chat(request);
  expect(ran.join(' ')).toBe(expected);
});

it.each([
  ['a chat', {}, calling(['pay', {}])],
  ['a plan', { plan: true }, 'steps: [{skill: pay}]'],
])('tells of the write when the LLM fails after it in %s, and remembers it', async (_, fields, first) => {
  const replies = [first, undefined, 'It was paid.', 'Paid.', 'Yes.'];
  const server = await standIn((_, response) => {
    const reply = replies.shift();
    return reply ? completion(reply) : void response.writeHead(400).end();
  });
  const ran = [];
  const { request } = createApp(
    await openAgent({ ...optionsFor(ran), llm: { baseURL: server.url, model: 'm' } }),
  );
  const asked = { message: 'pay', ...fields };

  const { status, body } = await post(request, '/chat', asked);
  const { requestId, sessionId, calls, message } = body.error;
  expect([status, calls, message]).toMatchObject([
    502,
    [{ skill: 'pay', status: 'ok' }],
    expect.stringContaining(requestId),
  ]);
  await post(request, '/chat', { message: 'did it work?', sessionId });
  expect(JSON.stringify(server.requests[2].body.messages)).toMatch(
    /"pay".*(pay.*interrupted|interrupted.*pay).*did it work/,
  );

  expect((await post(request, '/chat', { ...asked, requestId })).body.reply).toBe('Paid.');
  await post(request, '/chat', { message: 'sure?', sessionId });
  expect(server.requests[4].raw).not.toContain('interrupted');
  expect(ran).toEqual(['pay']);
});

it('remembers a write made before a call that waits, in a history that has a result for every call', async () => {
  const server = await scriptedLlm(...repliesOf('pay wire edit'), 'Yes.');
  const agent = await openAgent({ skills: optionsFor([]).skills, llm: server.llm });
  const { sessionId, approvalId } = await agent.chat({ message: 'go' });
  await agent.chat({ message: 'did you pay?', sessionId });
  const { body, raw } = server.requests[1];
  expect(body.messages.map(({ role }) => role).join(' ')).toBe(
    'user assistant tool tool tool assistant user',
  );
  expect(raw).not.toContain(approvalId);
});
