import { createApp } from 'skill-router';
import { expect, it } from 'vitest';
import { openAgent } from '../support/product.js';
import { chunk, completion, sendEvents, standIn } from '../support/stand-ins.js';

const skills = [
  {
    name: 'echo',
    effect: 'read',
    parameters: { properties: { n: { type: 'integer' } } },
    run: ({ n = 0 }) => n,
  },
];

async function agentOn(answers, llm = {}) {
  const server = await standIn((request, response) => answers[server.requests.length - 1](response, request));
  return {
    agent: await openAgent({ skills, llm: { baseURL: server.url, model: 'm', ...llm } }),
    requests: server.requests,
  };
}

it('takes calls with object arguments, none, or no id, and replays unknown fields', async () => {
  const extra_content = { google: { thought_signature: 'sig' } };
  const tool_calls = [
    { function: { name: 'echo', arguments: { n: 1 } }, extra_content },
    { id: '', function: { name: 'echo' } },
  ];
  const { agent, requests } = await agentOn([
    () => completion({ tool_calls, reasoning_content: 'hm' }),
    () => completion({ content: 'ok', tool_calls: [] }),
  ]);
  expect(await agent.chat({ message: 'echo' })).toMatchObject({
    reply: 'ok',
    calls: [{ summary: '1' }, { summary: '0' }],
  });
  const [assistant, ...results] = requests[1].body.messages.slice(1);
  expect(assistant).toMatchObject({ reasoning_content: 'hm', tool_calls: [{ extra_content }, {}] });
  expect(results.map((result) => result.tool_call_id)).toEqual([
    ...new Set(assistant.tool_calls.map(({ id }) => id)),
  ]);
});

it('streams over HTTP, from a server whose deltas lack indexes and ids', async () => {
  const calls = (...tool_calls) => chunk({ tool_calls });
  const { agent, requests } = await agentOn([
    (response) =>
      sendEvents(response, [
        chunk({ role: 'assistant', reasoning_content: 'a' }),
        chunk({ role: 'assistant', reasoning_content: 'b' }),
        calls({ id: 'x', function: { name: 'echo', arguments: '{"n"' } }),
        calls({ id: '', function: { arguments: ':1}' } }),
        calls({ function: { name: 'echo', arguments: '{"n":2}' } }),
        chunk({}, 'stop'),
        { choices: [], usage: {} },
      ]),
    (response) => sendEvents(response, [chunk({ content: 'o' }), chunk({ content: 'k' }, 'stop'), '[DONE]']),
  ]);
  const response = await createApp(agent).request('/chat', {
    method: 'POST',
    body: '{"message": "echo", "stream": true}',
  });
  const events = [...(await response.text()).matchAll(/^data: (.*)/gm)].map((match) => JSON.parse(match[1]));
  expect(events.map(({ result, text, reply }) => result?.summary ?? text ?? reply)).toEqual([
    '1',
    '2',
    'o',
    'k',
    'ok',
  ]);
  expect(requests[1].body.messages[1].reasoning_content).toBe('ab');
});

it.each([false, true])('turns to Responses when the model needs it, streamed: %s', async (isStreamed) => {
  const answer =
    (...output) =>
    (response) =>
      isStreamed ? sendEvents(response, [{ type: 'response.completed', response: { output } }]) : { output };
  const reasoning = { type: 'reasoning', encrypted_content: 'x' };
  const { agent, requests } = await agentOn([
    (response) =>
      void response.writeHead(400).end('{"error": {"message": "Function tools need /v1/responses."}}'),
    answer(reasoning, { type: 'function_call', call_id: 'c', name: 'echo', arguments: '{"n":5}' }),
    answer({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'five' }] }),
  ]);
  expect((await agent.chat({ message: 'echo' }, undefined, isStreamed ? () => {} : undefined)).reply).toBe(
    'five',
  );
  expect(requests[2].body.tools[0].strict).toBe(false);
  expect(requests[2].body.input.slice(1)).toMatchObject([
    reasoning,
    { type: 'function_call' },
    { type: 'function_call_output', call_id: 'c' },
  ]);
});

it.each([
  [
    'a stalled body',
    (response) => void response.writeHead(200, { 'content-type': 'application/json' }).write('{'),
  ],
  ['a long Retry-After', (response) => void response.writeHead(429, { 'retry-after': '5' }).end()],
])('gives up on %s', async (_, answer) => {
  const { agent } = await agentOn([answer, answer], { timeoutMs: 300 });
  await expect(agent.chat({ message: 'echo' })).rejects.toThrow('no answer within 300 ms');
});
