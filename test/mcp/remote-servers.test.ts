import { expect, it } from 'vitest';
import { agentOn } from '../support/mcp.js';
import { eventually } from '../support/product.js';
import { remoteServer, said } from '../support/remote-mcp.js';

const DIALECTS = ['modern', 'sessions', 'sse'];
const agentAt = ({ url }, settings) => agentOn({ far: { url, confirm: false, ...settings } });

function counted() {
  const save = { runs: 0 };
  return Object.assign(save, { tool: { run: () => said(`saved ${++save.runs}`) } });
}

it('checks on a 2026-07-28 server without a ping, and goes on using it', async () => {
  const hang = { annotations: { readOnlyHint: true }, run: () => new Promise(() => {}) };
  const server = await remoteServer('modern', { hang, save: {} });
  const { call, warnings } = await agentAt(server, { timeoutMs: 1500 });
  expect((await call('far__hang')).error.code).toBe('timeout');
  await eventually(() => expect(server.methods.filter((name) => name === 'server/discover')).toHaveLength(2));
  expect((await call('far__save')).summary).toBe('done');
  expect(server.methods).not.toContain('ping');
  expect(warnings.join()).not.toContain('restarted');
});

it('mirrors x-mcp-header, and loses only the odd tools of a 2026-07-28 list', async () => {
  const input = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };
  const odd =
    '{"name":"loose","inputSchema":{},"annotations":{"title":7}},{"title":"x"},' +
    '{"name":"bad_header","inputSchema":{"properties":{"a":{"type":"object","x-mcp-header":"A"}}}},';
  const server = await remoteServer(
    'modern',
    { query: { input, run: ({ region }) => said(region) } },
    { rewrite: (text) => text.replace('"tools":[', `$&${odd}`) },
  );
  const { call, skills, warnings } = await agentAt(server);
  expect((await call('far__query', { region: 'Zürich' })).summary).toBe('Zürich');
  expect(skills()).toEqual(['far__loose', 'far__query']);
  expect(warnings).toEqual([
    expect.stringContaining('bad_header'),
    expect.stringContaining('without a name'),
  ]);
});

it.each(DIALECTS)('hears of new tools after a dropped stream and a restart (%s)', async (dialect) => {
  const tools = { first: {} };
  const server = await remoteServer(dialect, tools);
  const { skills } = await agentAt(server);
  const hears = (name) => eventually(() => expect(skills()).toContain(`far__${name}`));
  await eventually(() => expect(server.methods.join()).toMatch(/GET|listen/));

  server.add('announced');
  await hears('announced');

  server.dropStreams();
  server.add('missed');
  await hears('missed');

  await server.stop();
  tools.restarted = {};
  server.methods.length = 0;
  await server.start();
  await hears('restarted');

  await eventually(() => expect(server.methods.join()).toMatch(/GET|listen/));
  server.add('later');
  await hears('later');
});

it.each([
  ['sessions', 404],
  ['sessions', 400],
  ['sse', 404],
])('renews an expired session and sends each call once (%s, %i)', async (dialect, goneStatus) => {
  const save = counted();
  const look = { annotations: { readOnlyHint: true } };
  const server = await remoteServer(dialect, { save: save.tool, look }, { goneStatus, hasStream: false });
  const { call } = await agentAt(server);
  server.forget();
  const results = await Promise.all(['save', 'look', 'look', 'save'].map((name) => call(`far__${name}`)));
  expect(results.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'ok']);
  expect(save.runs).toBe(2);
});

it('lets a write that never reached its server be tried again under the same id', async () => {
  const save = counted();
  const server = await remoteServer('sessions', { save: save.tool }, { hasStream: false });
  const { call } = await agentAt(server);
  await server.stop();
  expect((await call('far__save', {}, { requestId: 'r' })).error.message).toContain('nothing was done');
  await server.start();
  expect((await call('far__save', {}, { requestId: 'r' })).summary).toBe('saved 1');
});

it('never sends again a write that may have run, and does not wait for its time to be up', async () => {
  let runs = 0;
  const run = () => new Promise(() => runs++);
  const server = await remoteServer('sessions', { save: { run } }, { hasStream: false });
  const { call } = await agentAt(server, { timeoutMs: 600_000 });
  const result = call('far__save');
  await eventually(() => expect(runs).toBe(1));
  server.dropStreams();
  expect((await result).error.code).toBe('outcome_unknown');
  expect(runs).toBe(1);
});

it('uses a server that answers a method it does not know with a 500', async () => {
  const intercept = (method) =>
    method === 'server/discover' ? new Response('', { status: 500 }) : undefined;
  const { skills } = await agentAt(await remoteServer('sessions', { save: {} }, { intercept }));
  expect(skills()).toEqual(['far__save']);
});

it.each([
  [500, 'outcome_unknown'],
  [403, 'skill_execution_failed'],
])('gives the body of an HTTP %i to the operator alone, without its tokens', async (status, code) => {
  const intercept = (method, { url, headers }) =>
    method === 'tools/call'
      ? new Response(`Jane's row at ${url} for ${headers.get('authorization').slice(7)}`, { status })
      : undefined;
  const server = await remoteServer('sessions', { save: {} }, { intercept });
  const { call, warnings } = await agentAt(
    { url: `${server.url}?k=in-the-address` },
    { headers: { Authorization: 'Bearer in-the-header' } },
  );
  const result = await call('far__save');
  expect(result.error.code).toBe(code);
  expect(JSON.stringify(result)).not.toMatch(/Jane|127\.0|in-the-/);
  expect(warnings.join()).toContain("Jane's row");
  expect(warnings.join()).not.toContain('in-the-');
});

it.each([
  ['modern', {}],
  ['sessions', {}],
  ['sessions', { enableJsonResponse: true }],
  ['sse', {}],
])('keeps a 64-bit id exact (%s, %o)', async (dialect, options) => {
  const input = { type: 'object', properties: { n: { type: 'integer', maximum: 2 ** 63 } } };
  const run = () => ({ ...said('Found.'), structuredContent: { id: 'ID' } });
  const rewrite = (text) => text.replace('"ID"', '1234567890123456789');
  const server = await remoteServer(dialect, { find: { input, run } }, { ...options, rewrite });
  const { agent, call } = await agentAt(server);
  expect((await call('far__find')).summary).toBe('Found.\n{"id":"1234567890123456789"}');
  expect(agent.router.catalog.find('far__find').parameters).toMatchObject(input);
});
