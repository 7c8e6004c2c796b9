import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createConversation } from 'skill-router';
import { expect, it, vi } from 'vitest';
import { openAgent, startNode } from '../support/product.js';
import { calling, scriptedLlm, standIn } from '../support/stand-ins.js';

async function runExample(name, env) {
  const loader = pathToFileURL(resolve('node_modules/tsx/dist/loader.mjs')).href;
  const { stdout, stderr, code } = await startNode(['--import', loader, resolve(`examples/${name}.ts`)], {
    env: { ...env, OPENAI_API_KEY: 'key' },
  }).exited;
  expect(code, stderr).toBe(0);
  return stdout;
}

it.each([
  ['openai-loop', 'get_weather', ['calculate_expression', { expression: '17*243' }]],
  ['ai-sdk', 'track_parcel', ['multiply', { a: 17, b: 243 }]],
  ['langchain', 'track_parcel', ['multiply', { a: 17, b: 243 }]],
])('%s offers a shortlist, adds what the fallback finds, and runs a call', async (name, hidden, call) => {
  const server = await scriptedLlm(
    calling(['general_fallback', { request: hidden.replace('_', ' ') }]),
    calling(call),
    'It is 4131.',
  );
  expect(await runExample(name, server.env)).toBe('It is 4131.\n');
  expect(server.offered(0)).toContain(call[0]);
  expect([0, 1, 2].map((at) => server.offered(at).includes(hidden))).toEqual([false, true, true]);
  expect(server.requests[2].body.messages.at(-1).content).toContain('4131');
});

it('anthropic-loop runs a call', async () => {
  const replies = [
    { type: 'tool_use', id: 't', name: 'calculate_expression', input: { expression: '17*243' } },
    { type: 'text', text: 'It is 4131.' },
  ];
  const server = await standIn(() => ({ type: 'message', role: 'assistant', content: [replies.shift()] }));
  expect(
    await runExample('anthropic-loop', { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: 'key' }),
  ).toContain('It is 4131.');
  expect(server.requests[0].body.tools[0]).toHaveProperty('input_schema');
  expect(server.requests[1].body.messages.at(-1).content).toMatchObject([
    { tool_use_id: 't', is_error: false, content: expect.stringContaining('4131') },
  ]);
});

it('answers every call of a message, once, and refuses what nobody can approve', async () => {
  const run = vi.fn();
  const conversation = createConversation(
    await openAgent({
      skills: [
        { name: 'guarded', confirm: true, run },
        { name: 'pay', run },
      ],
    }),
  );
  const message = calling(['guarded', {}], ['pay', {}]);
  await conversation.dispatch(message);
  const results = await conversation.dispatch(message);
  expect(results.map(({ content }) => JSON.parse(content).error?.code)).toEqual([
    'approval_required',
    undefined,
  ]);
  expect(run).toHaveBeenCalledOnce();
});
