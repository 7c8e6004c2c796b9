import OpenAI from 'openai';
import { toolDefinition } from 'skill-router';
import { expect, it } from 'vitest';
import { proxyFor } from '../support/proxy.js';
import { SEARCH, seeker } from '../support/upstreams/index.js';
import { TOOLS, toolNamed } from '../support/ways-in.js';

const tools = TOOLS.map((tool) => toolDefinition(tool, 'responses'));
const user = (content) => ({ role: 'user', content });
const ask = { model: 'gpt-5.6-sol', input: [user('will it rain in Oslo?')] };
const model = seeker({ rain: toolNamed('git_push'), day: toolNamed('resize_image') });
const clientOf = ({ fetch }) =>
  new OpenAI({ baseURL: 'http://localhost/v1', apiKey: 'k', maxRetries: 0, fetch }).responses;
const resultFor = ({ output }) => ({
  type: 'function_call_output',
  call_id: output.at(-1).call_id,
  output: 'ok',
});

it('keeps the deferred tools that a hosted search needs', async () => {
  const proxy = await proxyFor('responses', () => ({ text: 'No.' }));
  const deferred = tools.slice(-3).map((tool) => ({ ...tool, defer_loading: true }));
  await clientOf(proxy).create({
    ...ask,
    tools: [{ type: 'tool_search' }, ...tools.slice(0, -3), ...deferred],
  });
  expect(proxy.requests[0].body.tools).toEqual(
    expect.arrayContaining([{ type: 'tool_search' }, ...deferred]),
  );
  expect(proxy.requests[0].body.tools.length).toBeLessThan(12);
});

it('routes namespaces in an opening additional_tools item, also when it is sent only once', async () => {
  const proxy = await proxyFor('responses', model);
  const responses = clientOf(proxy);
  const shell = toolDefinition({ name: 'exec_command' }, 'responses');
  const namespace = { type: 'namespace', name: 'mcp__office', description: 'Office tools.', tools };
  const opening = { type: 'additional_tools', role: 'developer', tools: [shell, namespace] };
  const first = await responses.create({ ...ask, input: [opening, ...ask.input] });
  expect(first.output.at(-1)).toMatchObject({ namespace: 'mcp__office', name: 'git_push' });
  expect(proxy.answers[0].view.callable).toEqual(
    expect.arrayContaining(['exec_command', 'mcp__office__get_weather', SEARCH]),
  );
  expect(proxy.answers[0].view.callable.length).toBeLessThan(8);

  const input = [resultFor(first), user('what a day')];
  const second = await responses.create({ ...ask, previous_response_id: first.id, input });
  expect(second.output.at(-1).name).toBe('resize_image');
  expect(proxy.requests.filter(({ body }) => body.tools)).toEqual([]);
  expect(proxy.refusals).toEqual([]);
});

it('fetches and deletes a response that stands for several rounds', async () => {
  const proxy = await proxyFor('responses', model);
  const responses = clientOf(proxy);
  const { id } = await responses.stream({ ...ask, tools }).finalResponse();
  const stored = await responses.retrieve(id);
  expect([stored.id, stored.output.at(-1).name]).toEqual([id, 'git_push']);
  await responses.delete(id);
  expect(
    new Set(proxy.requests.filter(({ method }) => method === 'DELETE').map(({ url }) => url.pathname)).size,
  ).toBe(2);
});

it('goes on from the last round when the next request has few tools, or none', async () => {
  const proxy = await proxyFor('responses', model);
  const responses = clientOf(proxy);
  const first = await responses.stream({ ...ask, tools }).finalResponse();
  for (const few of [tools.slice(0, 2), undefined]) {
    const next = await responses.create({
      ...ask,
      tools: few,
      previous_response_id: first.id,
      input: [resultFor(first)],
    });
    expect(next.output_text).toBe('Done.');
  }
});
