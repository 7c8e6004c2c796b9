import { setTimeout } from 'node:timers/promises';
import { brotliCompressSync, deflateSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { AzureOpenAI } from 'openai';
import { createApp, toolDefinition } from 'skill-router';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { expect, it, onTestFinished } from 'vitest';
import { openAgent } from '../support/product.js';
import { proxyFor } from '../support/proxy.js';
import { completion, standIn } from '../support/stand-ins.js';
import { SEARCH } from '../support/upstreams/index.js';
import { TOOLS } from '../support/ways-in.js';

const tools = TOOLS.map((tool) => toolDefinition(tool, 'openai'));
const ask = { model: 'm', tools, messages: [{ role: 'user', content: 'will it rain in Oslo?' }] };
const answers = () => ({ text: 'No.' });
const PATH = '/v1/chat/completions';

it.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
  ['zstd', zstdCompressSync],
])('routes a body compressed with %s, up to the limit', async (encoding, compress) => {
  const proxy = await proxyFor('chat', answers);
  const send = (body) =>
    proxy.fetch(PATH, { method: 'POST', body, headers: { 'content-encoding': encoding } });
  expect((await send(compress(JSON.stringify(ask)))).headers.get('x-skill-router')).toMatch(/^routed/);
  expect(proxy.requests[0].headers['content-encoding']).toBeUndefined();
  if (encoding === 'zstd') expect((await send(compress(Buffer.alloc(65 * 2 ** 20)))).status).toBe(413);
});

it.each(['http://localhost', 'http://localhost/v1'])('routes Azure’s paths under %s', async (endpoint) => {
  const proxy = await proxyFor('chat', answers);
  const { request } = createApp(proxy.agent, { upstream: `${proxy.url}/openai/v1` });
  const client = new AzureOpenAI({
    endpoint,
    baseURL: '',
    apiKey: 'k',
    apiVersion: '2024-10-21',
    fetch: async (...args) => request(...args),
  });
  await client.chat.completions.create(ask);
  const [{ url, headers }] = proxy.requests;
  expect([url.pathname + url.search, headers['api-key']]).toEqual([
    '/openai/deployments/m/chat/completions?api-version=2024-10-21',
    'k',
  ]);
  expect(proxy.answers[0].view.callable).toContain(SEARCH);
});

it('mends a pattern that OpenAI refuses in a client’s tool', async () => {
  const proxy = await proxyFor('chat', answers);
  const parameters = { type: 'object', properties: { city: { type: 'string', pattern: '^\\p{L}+$' } } };
  const odd = { type: 'function', function: { ...tools[0].function, parameters } };
  expect((await proxy.post(PATH, { ...ask, tools: tools.with(0, odd) })).status).toBe(200);
  expect(proxy.answers[0].view.callable).toContain('get_weather');
});

it('waits for a model longer than the process’s own limit for silence', async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  const { url } = await standIn(() => setTimeout(2000, completion('ok')));
  const { request } = createApp(await openAgent({ skills: [] }), { upstream: url });
  const [direct, proxied] = await Promise.all([
    fetch(url).catch(({ cause }) => cause.code),
    request(PATH, { method: 'POST', body: JSON.stringify(ask) }),
  ]);
  expect([direct, proxied.status]).toEqual(['UND_ERR_HEADERS_TIMEOUT', 200]);
});

it('says in every response what was done', async () => {
  const upstream = await standIn(() => completion('ok'));
  const agent = await openAgent({ skills: [] });
  const { request } = createApp(agent, { upstream: upstream.url });
  const send = (path, body) => request(path, { method: 'POST', body: JSON.stringify(body) });
  const noteOn = async (...args) => (await send(...args)).headers.get('x-skill-router');
  const withFallback = [...tools, { type: 'function', function: { name: SEARCH } }];
  expect([
    await noteOn('/v1/embeddings', {}),
    await noteOn(PATH, 'not an object'),
    await noteOn(PATH, { ...ask, tools: undefined }),
    await noteOn(PATH, { ...ask, n: 2 }),
    await noteOn(PATH, { ...ask, tools: withFallback }),
    await noteOn(PATH, ask),
  ]).toEqual([
    'unchanged; not a path with tools',
    'unchanged; the body could not be read',
    'unchanged; no tools',
    'all tools; n is set',
    'all tools; already routed',
    expect.stringMatching(/^routed; \d of 28 tools$/),
  ]);

  const requestId = (await send(PATH, ask)).headers.get('x-skill-router-request-id');
  expect((await agent.trace(requestId)).events.map(({ type }) => type)).toEqual([
    'request',
    'route',
    'response',
  ]);
  await expect(agent.replay(requestId)).rejects.toThrow('only routed');
  upstream.close();
  expect(await noteOn(PATH, ask)).toBe('refused; llm_failed');
});
