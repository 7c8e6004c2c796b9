import { join } from 'node:path';
import { createApp, toolDefinition } from 'skill-router';
import { describe, expect, it, vi } from 'vitest';
import { CLIENTS } from '../support/clients.js';
import { folder } from '../support/files.js';
import { openAgent } from '../support/product.js';
import { proxyFor } from '../support/proxy.js';
import { calling, chunk, sendEvents, standIn } from '../support/stand-ins.js';
import { SEARCH, seeker } from '../support/upstreams/index.js';
import { TOOLS, toolNamed } from '../support/ways-in.js';

const user = (content) => ({ role: 'user', content });
const toolsFor = (format, tools = TOOLS) => tools.map((tool) => toolDefinition(tool, format));
const needsGit = seeker({ rain: toolNamed('git_push') });
const searching = (request) => ({ calls: [[SEARCH, { request }]], thinks: true });
const searchesOnce = ({ calledSinceUser }) =>
  calledSinceUser.length ? { text: 'Sorry.', thinks: true } : searching('fly to the moon');

async function ask(proxy, path, body, headers) {
  const response = await proxy.post(`/v1${path}`, body, { 'anthropic-version': '2023-06-01', ...headers });
  expect(proxy.refusals.map(({ message }) => message)).toEqual([]);
  return response.json();
}

describe('on Responses', () => {
  it.each([
    [
      'trims old turns',
      (history) =>
        history.splice(
          0,
          history.findLastIndex(({ role }) => role === 'user'),
        ),
    ],
    ['edits what the user said', (history) => Object.assign(history[0], user('Something else.'))],
    ['adds a note after the reply', (history) => history.push({ role: 'assistant', content: 'A note.' })],
  ])('a streamed reasoning item stays valid when the client %s', async (_, edit) => {
    const proxy = await proxyFor('responses', searchesOnce);
    const { say, history } = CLIENTS.responses({
      fetch: proxy.fetch,
      model: 'gpt-5.4',
      tools: TOOLS,
      stream: true,
    });
    await say('Hello.');
    await say('Again.');
    edit(history);
    expect((await say('Once more.')).text).toBe('Sorry.');
  });

  it('a note after references to a reply is kept', async () => {
    const proxy = await proxyFor('responses', searchesOnce);
    const request = { model: 'gpt-5.4', tools: toolsFor('responses') };
    const { output } = await ask(proxy, '/responses', { ...request, input: 'Hello.' });
    const references = output.map(({ id }) => ({ type: 'item_reference', id }));
    const input = [user('Hello.'), ...references, { role: 'assistant', content: 'A note.' }, user('Again.')];
    await ask(proxy, '/responses', { ...request, input });
    expect(proxy.requests.at(-1).raw).toContain('A note.');
  });

  it('an agent that is handed a stored conversation can call only its own tools', async () => {
    const proxy = await proxyFor('responses', needsGit);
    const request = { model: 'gpt-5.4', tools: toolsFor('responses') };
    const { id, output } = await ask(proxy, '/responses', { ...request, input: 'will it rain?' });
    const input = [{ type: 'function_call_output', call_id: output.at(-1).call_id, output: 'ok' }];
    await ask(proxy, '/responses', {
      ...request,
      tools: toolsFor('responses', [toolNamed('set_alarm')]),
      previous_response_id: id,
      input,
    });
    expect(proxy.answers.at(-1).view.callable).toEqual(['set_alarm']);
  });

  it('the client gets a search of its own that comes beside ours', async () => {
    const own = { type: 'tool_search_call', call_id: 'b', execution: 'client', arguments: { query: 'jira' } };
    const ours = { type: 'function_call', call_id: 'a', name: SEARCH, arguments: '{"request":"push"}' };
    const { url } = await standIn(() => ({ id: 'resp_1', output: [ours, own] }));
    const { request } = createApp(await openAgent({ skills: [] }), { upstream: url });
    const body = JSON.stringify({ model: 'm', input: 'will it rain?', tools: toolsFor('responses') });
    const response = await request('/v1/responses', { method: 'POST', body });
    expect((await response.json()).output).toEqual([own]);
  });
});

describe('on Anthropic', () => {
  const request = { model: 'claude-opus-5', max_tokens: 100, tools: toolsFor('anthropic') };
  const beta = { 'anthropic-beta': 'mid-conversation-tool-changes-2026-07-01' };
  const change = (type, name) => ({
    role: 'system',
    content: [{ type, tool: { type: 'tool_reference', name } }],
  });

  it('a search does not bring back a tool that the client removed', async () => {
    const proxy = await proxyFor('anthropic', needsGit);
    await ask(
      proxy,
      '/messages',
      { ...request, messages: [user('will it rain?'), change('tool_removal', 'git_push')] },
      beta,
    );
    expect(proxy.answers.flatMap(({ view }) => view.callable)).not.toContain('git_push');
  });

  it('the client’s addition of a withheld tool is left out', async () => {
    const overrides = join(folder({ 'o.yaml': 'git_push: {disabled: true}' }), 'o.yaml');
    const proxy = await proxyFor('anthropic', () => ({ text: 'No.' }), {
      store: { overrides, onWarning() {} },
    });
    await ask(
      proxy,
      '/messages',
      { ...request, messages: [user('Hello.'), change('tool_addition', 'git_push')] },
      beta,
    );
    expect(proxy.requests[0].raw).not.toContain('git_push');
  });

  it('forcing a tool keeps the prefix, whether or not it was loaded before', async () => {
    const proxy = await proxyFor('anthropic', () => ({ text: 'Fine.', thinks: true }));
    const messages = [];
    for (const [text, name] of [
      ['will it rain?'],
      ['play some jazz'],
      ['again', 'play_music'],
      ['and now', 'git_log'],
      ['thanks'],
    ]) {
      messages.push(user(text));
      const more = { thinking: { type: 'adaptive' }, tool_choice: name && { type: 'tool', name } };
      messages.push({
        role: 'assistant',
        content: (await ask(proxy, '/messages', { ...request, ...more, messages })).content,
      });
    }
    expect(proxy.keptPrefix()).not.toContain(false);
  });

  it('deferLoading: false sends only the list', async () => {
    const proxy = await proxyFor('anthropic', needsGit, { app: { deferLoading: false } });
    await ask(proxy, '/messages', { ...request, messages: [user('will it rain?')] });
    expect(proxy.requests.map(({ body }) => body.tools.length < 10)).toEqual([true, true]);
  });

  it('a key is not sent to the server that OPENAI_BASE_URL names', async () => {
    const other = await standIn(() => ({}));
    vi.stubEnv('OPENAI_BASE_URL', other.url);
    const response = await createApp(await openAgent({ skills: [] })).request('/v1/messages', {
      method: 'POST',
      body: '{}',
    });
    expect([(await response.json()).error.message, other.requests]).toEqual([
      expect.stringContaining('--anthropic-upstream'),
      [],
    ]);
  });
});

describe('on Chat Completions', () => {
  const request = { model: 'm', tools: toolsFor('openai') };

  it.each([
    [
      'system prompt',
      (name) => ({ messages: [{ role: 'system', content: `This is ${name}.` }, user('Cancel my order.')] }),
    ],
    ['user', (name) => ({ user: name, messages: [user('Cancel my order.')] })],
  ])('one person’s search stays out of a conversation that differs only in its %s', async (_, opening) => {
    let name;
    const proxy = await proxyFor('chat', ({ calledSinceUser }) =>
      name === 'Alice' && !calledSinceUser.length
        ? searching('cancel the order of Alice')
        : { text: 'Sorry.' },
    );
    for (name of ['Bob', 'Alice']) await ask(proxy, '/chat/completions', { ...request, ...opening(name) });
    const isRestored = [];
    for (const asker of ['Bob', 'Alice']) {
      name = undefined;
      const { messages, ...rest } = opening(asker);
      await ask(proxy, '/chat/completions', {
        ...request,
        ...rest,
        messages: [...messages, { role: 'assistant', content: 'Sorry.' }, user('Why?')],
      });
      isRestored.push(proxy.requests.at(-1).raw.includes('the order of Alice'));
    }
    expect(isRestored).toEqual([false, true]);
  });

  it('a client that requires a call gets one, from a model that would search for ever', async () => {
    const proxy = await proxyFor('chat', ({ callable }) =>
      callable.includes(SEARCH) ? searching('fly') : { calls: [[callable[0], {}]] },
    );
    const { choices } = await ask(proxy, '/chat/completions', {
      ...request,
      tool_choice: 'required',
      messages: [user('Hello.')],
    });
    expect(choices[0].message.tool_calls).toHaveLength(1);
  });

  it.each(['tool_calls', null])(
    'a stream has one role and all the text, if a search ends with %s',
    async (finish) => {
      const rounds = [
        chunk({ role: 'assistant', ...calling([SEARCH, { request: 'push' }]), content: 'One. ' }, finish),
        chunk({ role: 'assistant', content: 'Two.' }, 'stop'),
      ];
      const { url } = await standIn((_, response) => sendEvents(response, [rounds.shift(), '[DONE]']));
      const app = createApp(await openAgent({ skills: [] }), { upstream: url });
      const body = JSON.stringify({ ...request, stream: true, messages: [user('will it rain?')] });
      const text = await (await app.request('/v1/chat/completions', { method: 'POST', body })).text();
      expect(
        [...text.matchAll(/^data: (\{.*)/gm)].map(([, data]) => JSON.parse(data).choices[0].delta),
      ).toEqual([{ role: 'assistant', content: 'One. ' }, { content: 'Two.' }]);
    },
  );
});
