import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { createApp } from 'skill-router';
import { expect, it, onTestFinished } from 'vitest';
import { lookalikes, OFFICE } from '../support/catalogs.js';
import { folder, writeFiles } from '../support/files.js';
import {
  CLI,
  command,
  eventually,
  names,
  openAgent,
  openRouter,
  post,
  startNode,
  startService,
} from '../support/product.js';

it('gives each key its own permissions and data, and teaching to operators', async () => {
  const cwd = folder({
    'skill-router.yaml': 'keys:\n  ann: {env: A, permissions: ["chat:send"], operator: true}\n  bo: {env: B}',
  });
  const service = await startService([], { cwd, env: { A: 'a-key', B: 'b-key' } });
  const [ann, bo] = ['a-key', 'b-key'].map((key) => ({ authorization: `Bearer ${key}` }));
  const statusOf = async (path, headers) => (await fetch(service.url + path, { headers })).status;
  const call = { name: 'send_chat_message', arguments: { text: 'hi' }, requestId: 'r' };

  const { approvalId } = (await service.post('/dispatch', call, ann)).body;
  expect((await service.post('/dispatch', { ...call, requestId: 'own' }, bo)).body.error.code).toBe(
    'permission_denied',
  );
  expect((await service.post(`/approvals/${approvalId}`, { approve: true }, bo)).status).toBe(404);
  expect((await service.post('/feedback', { query: 'x', skill: 'get_weather' }, bo)).status).toBe(403);
  for (const [path, refusal] of [
    ['/traces/r', 404],
    ['/', 403],
    ['/feedback', 403],
    ['/metrics', 403],
  ]) {
    expect([await statusOf(path, ann), await statusOf(path, bo), await statusOf(path)]).toEqual([
      200,
      refusal,
      401,
    ]);
  }
});

it('refuses what is past a limit, and stays healthy when full', async () => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const { request } = createApp(
    await openAgent({ skills: [{ name: 'hold', effect: 'read', run: () => held }] }),
    { maxPending: 2 },
  );
  const deep = `{"name": "hold", "arguments": ${'['.repeat(1e5)}${']'.repeat(1e5)}}`;
  expect((await request('/dispatch', { method: 'POST', body: deep })).status).toBe(400);
  expect((await post(request, '/route', { query: 'a', history: Array(10_001).fill({}) })).status).toBe(400);
  await expect(
    openRouter({ skills: { name: 'a', parameters: { description: 'x'.repeat(1e6) } } }),
  ).rejects.toThrow('at most 1000000');

  const waiting = [1, 2].map(() => post(request, '/dispatch', { name: 'hold' }));
  const refused = await request('/skills');
  expect([refused.status, refused.headers.get('retry-after'), (await request('/health')).status]).toEqual([
    503,
    '1',
    200,
  ]);
  release();
  await Promise.all(waiting);
  expect(await (await request('/metrics')).text()).toContain(
    'skill_router_calls_total{operation="read",status="ok"} 2',
  );
});

it('answers as its OpenAPI document says', async () => {
  const { request } = createApp(await openAgent());
  const { paths } = await (await request('/openapi.json')).json();
  const ajv = new Ajv2020({ strict: false });
  for (const [path, body] of Object.entries({
    '/route': { query: 'rain' },
    '/dispatch': { name: 'none' },
    '/workflows/{id}/run': {},
  })) {
    const { requestBody, responses } = paths[path].post;
    const answer = await post(request, path.replace('{id}', 'weekly_sales_report'), body);
    expect(ajv.validate(requestBody.content['application/json'].schema, body)).toBe(true);
    expect(
      ajv.validate(responses[200].content['application/json'].schema, answer.body),
      ajv.errorsText(),
    ).toBe(true);
  }
});

it('replaces an encoder that dies', async () => {
  const workers = [];
  const note = (worker) => workers.push(worker);
  process.on('worker', note);
  onTestFinished(() => process.off('worker', note));
  const router = await openRouter({ skills: OFFICE.slice(0, 1) });
  await workers[0].terminate();
  expect(await router.route({ query: 'rain' })).not.toHaveProperty('degraded');
});

it('finishes what is in flight on SIGTERM', async () => {
  const skill =
    'import fs from "node:fs"; export default { name: "slow", run: () => new Promise((done) => setTimeout(done, 500, fs.writeFileSync("on", ""))) };';
  const cwd = folder({ 'skills/slow.js': skill });
  const service = await startService([], { cwd });
  const answer = service.post('/dispatch', { name: 'slow' });
  await eventually(() => expect(existsSync(join(cwd, 'on'))).toBe(true));
  service.child.kill('SIGTERM');
  expect([(await answer).body.status, (await service.exited).code]).toEqual(['ok', 0]);
});

it('keeps the last index whole when a reindex is killed, or cannot write', async () => {
  const cwd = folder({ 'skills/office.json': OFFICE });
  await command(['reindex'], { cwd });
  const saved = () =>
    readdirSync(join(cwd, 'index'))
      .filter((name) => /\.(vectors|hnsw)$/.test(name))
      .map((name) => readFileSync(join(cwd, 'index', name), 'hex'));
  const before = saved();

  writeFiles(cwd, { 'skills/more.json': lookalikes(300) });
  const { child, output, exited } = startNode([CLI, 'reindex'], { cwd });
  await eventually(() => expect(output.stderr).toContain('Embedding'));
  child.kill('SIGKILL');
  await exited;
  const limited = promisify(execFile)(
    'sh',
    ['-c', 'ulimit -f 100; exec "$@"', '-', process.execPath, CLI, 'reindex'],
    { cwd },
  );
  await expect(limited).rejects.toMatchObject({ code: 1 });
  expect(saved()).toEqual(before);
  expect(names(JSON.parse((await command(['route', 'rain', '--json'], { cwd })).stdout))[0]).toBe(
    'get_weather',
  );
});
