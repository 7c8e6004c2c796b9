import Anthropic from '@anthropic-ai/sdk';
import { createConversation, createToolSearch } from 'skill-router';
import { expect, it, vi } from 'vitest';
import { openAgent, openRouter } from '../support/product.js';
import { calling } from '../support/stand-ins.js';
import { SEARCH, seeker, UPSTREAMS } from '../support/upstreams/index.js';
import { TOOLS, toolNamed } from '../support/ways-in.js';

const user = (content) => ({ role: 'user', content });
const skillsThat = (run) => TOOLS.map((tool) => ({ ...tool, parameters: { type: 'object' }, run }));
const use = (name, input) => ({ type: 'tool_use', id: 't', name, input });
const item = { type: 'function_call', call_id: 'c', name: 'send_email', arguments: '{"to":"all"}' };

it.each([
  ['anthropic', { stop_reason: 'max_tokens', content: [use('send_email', { to: 'all' })] }],
  ['responses', { status: 'incomplete', output: [item] }],
  ['openai', { choices: [{ finish_reason: 'length', message: calling(['send_email', { to: 'all' }]) }] }],
  ['openai', { finish_reason: 'length', message: calling(['send_email', '']) }],
  ['openai', calling(['send_email', '{"to": "all", "options": {"draft": false}'])],
])('does not run a write that was cut off: %s %j', async (format, reply) => {
  const run = vi.fn();
  const results = await createConversation(await openAgent({ skills: skillsThat(run) }), { format }).dispatch(
    reply,
  );
  expect(JSON.stringify(results)).toContain('cut off');
  expect(run).not.toHaveBeenCalled();
});

it('says so when it is handed something else than a reply', async () => {
  const agent = await openAgent({ skills: TOOLS });
  await expect(createConversation(agent, { format: 'responses' }).dispatch({})).rejects.toThrow(
    'not a reply',
  );
  expect(() => createConversation(agent, { deferLoading: true })).toThrow('"responses" or "anthropic"');
  expect(() => createConversation(Promise.resolve(agent))).toThrow('awaited');
});

it('keeps Anthropic’s prefix and thinking with deferLoading', async () => {
  const wants = { rain: toolNamed('git_push'), song: toolNamed('play_music') };
  const { url, keptPrefix, answers } = await UPSTREAMS.anthropic(seeker(wants));
  const run = vi.fn();
  const conversation = createConversation(await openAgent({ skills: skillsThat(run) }), {
    format: 'anthropic',
    deferLoading: true,
  });
  const client = new Anthropic({ baseURL: url, apiKey: 'none' });
  const request = { model: 'claude-sonnet-5-5', max_tokens: 100, thinking: { type: 'adaptive' } };
  const messages = [];
  for (const words of Object.keys(wants)) {
    messages.push(user(`a ${words}, please`));
    while (messages.at(-1).role === 'user') {
      const reply = await client.messages.create({
        ...request,
        messages,
        tools: await conversation.tools(messages),
      });
      messages.push({ role: 'assistant', content: reply.content }, ...(await conversation.dispatch(reply)));
    }
  }
  expect(answers[0].view.callable.length).toBeLessThan(10);
  expect([run.mock.calls.length, keptPrefix().includes(false)]).toEqual([2, false]);
});

it('is the search behind each provider’s own mechanism', async () => {
  const router = await openRouter({ skills: TOOLS, always: 'set_alarm' });
  const request = { request: 'I need a lift to the airport' };

  const anthropic = createToolSearch(router, { format: 'anthropic' });
  expect(anthropic.tools.filter((tool) => !tool.defer_loading).map(({ name }) => name)).toEqual([
    'set_alarm',
    SEARCH,
  ]);
  expect(anthropic.tools).toHaveLength(TOOLS.length + 1);
  const [{ content }] = await anthropic.answer({ content: [use(SEARCH, request), use('set_alarm', {})] });
  expect(content).toEqual([
    {
      type: 'tool_result',
      tool_use_id: 't',
      content: expect.arrayContaining([{ type: 'tool_reference', tool_name: 'order_taxi' }]),
    },
  ]);

  const responses = createToolSearch(router, { format: 'responses' });
  expect(responses.tools).toMatchObject([
    { name: 'set_alarm' },
    { type: 'tool_search', execution: 'client' },
  ]);
  const search = { type: 'tool_search_call', call_id: 'c', execution: 'client', arguments: request };
  const [output] = await responses.answer({ output: [search] });
  expect(output).toMatchObject({ type: 'tool_search_output', call_id: 'c', execution: 'client' });
  expect(output.tools).toContainEqual(expect.objectContaining({ type: 'function', name: 'order_taxi' }));
  expect(await responses.answer({ output: [item] })).toEqual([]);
});
