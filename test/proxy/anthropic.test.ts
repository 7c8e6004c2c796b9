import Anthropic from '@anthropic-ai/sdk';
import { createApp, toolDefinition } from 'skill-router';
import { expect, it } from 'vitest';
import { openAgent } from '../support/product.js';
import { proxyFor } from '../support/proxy.js';
import { standIn } from '../support/stand-ins.js';
import { SEARCH, seeker } from '../support/upstreams/index.js';
import { TOOLS, toolNamed } from '../support/ways-in.js';

const marker = { type: 'ephemeral', ttl: '1h' };
const webSearch = { type: 'web_search_20250305', name: 'web_search', max_uses: 2 };
const tools = TOOLS.map((tool) => toolDefinition(tool, 'anthropic'));
const ask = {
  model: 'claude-opus-5',
  max_tokens: 100,
  system: [{ type: 'text', text: 'Be brief.', cache_control: marker }],
  messages: [{ role: 'user', content: 'will it rain in Oslo?' }],
  tools: [webSearch, ...tools.slice(0, -1), { ...tools.at(-1), cache_control: marker }],
  metadata: { user_id: 'u' },
};
const version = { 'anthropic-version': '2023-06-01' };
const needsGit = seeker({ rain: toolNamed('git_push') });

it('keeps server tools, cache markers, betas, other fields and pings', async () => {
  const { post, requests } = await proxyFor('anthropic', needsGit);
  const response = await post(
    '/v1/messages?beta=true',
    { ...ask, stream: true },
    { ...version, 'anthropic-beta': 'oauth-2025-04-20' },
  );
  const text = await response.text();
  expect(text.match(/^event: (ping|message_start|message_stop)$/gm).join()).toMatch(
    /^event: message_start(,event: ping)+,event: message_stop$/,
  );
  for (const { body, headers, url } of requests) {
    const loaded = body.tools.filter((tool) => !tool.defer_loading);
    expect({ ...body, tools: 0, messages: 0 }).toEqual({ ...ask, stream: true, tools: 0, messages: 0 });
    expect([loaded[0], loaded.at(-1).cache_control, body.tools.length]).toEqual([
      webSearch,
      marker,
      ask.tools.length + 1,
    ]);
    expect([headers['anthropic-beta'].split(',')[0], url.search]).toEqual(['oauth-2025-04-20', '?beta=true']);
  }
  expect(requests).toHaveLength(2);
});

it('counts the tokens of the request that it would send', async () => {
  const { fetch: send, url, answers } = await proxyFor('anthropic', () => ({ text: 'No.' }));
  const { max_tokens, metadata, ...counted } = ask;
  const [proxied, direct] = [{ baseURL: 'http://localhost', fetch: send }, { baseURL: url }].map(
    (options) => new Anthropic({ apiKey: 'k', ...options }).messages,
  );
  const { input_tokens } = await proxied.countTokens(counted);
  expect(input_tokens).toBeLessThan((await direct.countTokens(counted)).input_tokens / 2);
  await proxied.create(ask);
  const { usage } = answers[0];
  expect(usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens).toBe(
    input_tokens,
  );
});

it('leaves alone the tools that the client defers', async () => {
  const { post, requests } = await proxyFor('anthropic', () => ({ text: 'No.' }));
  const body = { ...ask, tools: tools.map((tool, at) => (at < 3 ? tool : { ...tool, defer_loading: true })) };
  expect((await post('/v1/messages', body, version)).headers.get('x-skill-router')).toMatch(/^all tools/);
  expect(requests[0].raw).toBe(JSON.stringify(body));
});

it.each([
  [400, false],
  [529, false],
  [529, true],
])('passes on the body of a %i as it is; after a search in a stream: %s', async (status, isLate) => {
  const error =
    '{"type":"error","error":{"type":"some_error","message":"prompt is too long"},"request_id":"r"}';
  const strict = await proxyFor('anthropic', needsGit);
  const front = await standIn(async ({ raw }, response) => {
    if (!isLate || front.requests.length > 1) return void response.writeHead(status).end(error);
    const answer = await fetch(`${strict.url}/v1/messages`, { method: 'POST', body: raw, headers: version });
    response.setHeader('content-type', 'text/event-stream').end(await answer.text());
  });
  const app = createApp(strict.agent, { anthropicUpstream: front.url });
  const body = JSON.stringify({ ...ask, model: 'claude-sonnet-5', stream: true });
  const response = await app.request('/v1/messages', { method: 'POST', body, headers: version });
  const text = await response.text();
  expect([response.status, front.requests.length]).toEqual(isLate ? [200, 2] : [status, 1]);
  expect(isLate ? text.split('event: error\ndata: ')[1] : text).toBe(isLate ? `${error}\n\n` : error);
  expect(text).not.toContain(SEARCH);
});

it('sends Anthropic’s clients to their own upstream, and never with our key', async () => {
  const [general, own] = [await standIn(() => ({})), await standIn(() => ({}))];
  const options = { upstream: `${general.url}/v1`, anthropicUpstream: own.url, apiKey: 'ours' };
  const { request } = createApp(await openAgent({ skills: [] }), options);
  const headers = { 'x-skill-router-key': 'ours' };
  await request('/v1/messages', { method: 'POST', body: '{}', headers });
  await request('/v1/models', { headers: { ...headers, ...version } });
  await request('/v1/threads/t/messages', { method: 'POST', body: '{}', headers });
  const refused = await request('/v1/messages', {
    method: 'POST',
    body: '{}',
    headers: { ...headers, 'x-api-key': 'ours' },
  });
  expect([refused.status, refused.headers.get('x-skill-router')]).toEqual([401, 'refused; unauthorized']);
  expect([own, general].map(({ requests }) => requests.map(({ url }) => url.pathname))).toEqual([
    ['/v1/messages', '/v1/models'],
    ['/v1/threads/t/messages'],
  ]);
});

it('keeps a tool that the client’s own messages refer to', async () => {
  const { post, requests } = await proxyFor('anthropic', () => ({ text: 'No.' }));
  const removal = { type: 'tool_removal', tool: { type: 'tool_reference', name: 'git_log' } };
  await post(
    '/v1/messages',
    { ...ask, model: 'm', messages: [...ask.messages, { role: 'system', content: [removal] }] },
    version,
  );
  expect(requests[0].body.tools.map(({ name }) => name).filter((name) => name.startsWith('git'))).toEqual([
    'git_log',
  ]);
});
