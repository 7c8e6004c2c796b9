import { Hono } from 'hono';
import { createApp } from 'skill-router';
import { expect, it } from 'vitest';
import { openAgent, post } from '../support/product.js';

const query = { query: 'will it rain?' };

it('answers as the library does, mounted in another app', async () => {
  const agent = await openAgent();
  const { request } = new Hono()
    .route('/router', createApp(agent))
    .get('/own', (context) => context.text('ours'));
  expect(await post(request, '/router/route', query)).toEqual({
    status: 200,
    body: await agent.route(query),
  });
  expect(await post(request, '/router/dispatch', { name: 'x' })).toMatchObject({
    status: 200,
    body: { status: 'error' },
  });
  expect(await (await request('http://example.com/own')).text()).toBe('ours');
});

it.each([
  ['/route', '{"query":', 400, 'invalid_request'],
  ['/route', 'null', 400, 'invalid_request'],
  ['/dispatch', '{}', 400, 'invalid_request'],
  ['/route', ' '.repeat(9 * 2 ** 20), 413, 'too_large'],
  ['/nowhere', '{}', 404, 'not_found'],
  ['/chat', '{"message":"hi"}', 503, 'llm_not_configured'],
])('names the fault: %# %s', async (path, body, status, code) => {
  const response = await createApp(await openAgent()).request(path, { method: 'POST', body });
  expect([response.status, await response.json()]).toEqual([
    status,
    { error: { code, message: expect.any(String) } },
  ]);
});

it.each([
  [{ host: 'evil.example' }, 403],
  [{ host: '127.0.0.1.evil.example' }, 403],
  [{ host: 'localhost:3000', origin: 'https://evil.example' }, 403],
  [{ host: 'localhost:3000', origin: 'http://localhost:8080' }, 403],
  [{ host: 'localhost:3000', origin: 'null' }, 403],
  [{ host: 'localhost:3000', origin: 'http://localhost:3000' }, 200],
])('answers %j with %i', async (headers, status) => {
  expect((await post(createApp(await openAgent()).request, '/route', query, headers)).status).toBe(status);
});

it('asks for the key everywhere but at /health', async () => {
  const { request } = createApp(await openAgent(), { apiKey: 'secret' });
  expect((await post(request, '/route', query)).status).toBe(401);
  expect((await post(request, '/route', query, { authorization: 'Bearer wrong' })).status).toBe(401);
  expect((await post(request, '/route', query, { authorization: 'Bearer secret' })).status).toBe(200);
  expect((await request('/health')).status).toBe(200);
});
