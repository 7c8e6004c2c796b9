import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { request as send } from 'node:http';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { createApp } from 'skill-router';
import { expect, it, onTestFinished, vi } from 'vitest';
import { folder } from '../support/files.js';
import { eventually, openAgent, post, startService } from '../support/product.js';
import { chunk, standIn } from '../support/stand-ins.js';

const FILES = {
  'skills/move.workflow.yaml': 'steps: [{skill: debit}, {skill: credit}]',
  'skills/all.js': `import { appendFileSync, existsSync } from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';
    Promise.reject(new Error('while loading'));
    export default [
      { name: 'debit', timeoutMs: 60000, async run() {
        appendFileSync('ledger', 'debit;');
        while (!existsSync('go')) await sleep(10);
      } },
      { name: 'credit', run: () => appendFileSync('ledger', 'credit;') },
      { name: 'careless', effect: 'read', run() {
        Promise.reject(new Error('not awaited, password=hunter2hunter2'));
        setTimeout(() => { throw new Error('in a timer'); });
      } },
    ];`,
};

async function startBank() {
  const cwd = folder(FILES);
  return {
    ...(await startService([], { cwd })),
    debited: () => eventually(() => expect(existsSync(join(cwd, 'ledger'))).toBe(true)),
    goOn: () => writeFileSync(join(cwd, 'go'), ''),
    ledger: () => readFileSync(join(cwd, 'ledger'), 'utf8'),
  };
}

it('logs a skill’s stray errors, and finishes another caller’s write', async () => {
  const bank = await startBank();
  const moving = bank.post('/workflows/move/run', {});
  await bank.debited();
  await bank.post('/dispatch', { name: 'careless' });
  await eventually(() => expect(bank.output.stderr).toMatch(/while loading.*not awaited.*in a timer/s));
  bank.goOn();
  expect((await moving).body.status).toBe('ok');
  expect(bank.output.stderr).not.toContain('hunter2');
});

it('waits on SIGTERM for a workflow whose client has gone', async () => {
  const bank = await startBank();
  const client = send(`${bank.url}/workflows/move/run`, { method: 'POST' }).on('error', () => {});
  client.end('{}');
  await bank.debited();
  client.destroy();
  bank.child.kill('SIGTERM');
  await eventually(() => expect(fetch(`${bank.url}/health`)).rejects.toThrow());
  bank.goOn();
  expect([(await bank.exited).code, bank.ledger()]).toEqual([0, 'debit;credit;']);
});

it('closes without waiting for an LLM or a person that has not answered', async () => {
  const server = await standIn(() => undefined);
  const approve = vi.fn(() => new Promise(() => {}));
  const skills = [{ name: 'wire', confirm: true, run() {} }];
  const agent = await openAgent({ skills, approve, llm: { baseURL: server.url, model: 'm' } });
  const [chat, call] = [
    agent.chat({ message: 'hi' }).catch((error) => error),
    agent.dispatch({ name: 'wire' }),
  ];
  await eventually(() => expect([server.requests.length, approve.mock.calls.length]).toEqual([1, 1]));
  await agent.close();
  expect([(await chat).code, (await call).summary]).toEqual([
    'closed',
    expect.stringContaining('Nothing was done'),
  ]);
});

it('answers while SQLite is locked, and makes the write when it is not', async () => {
  const dataDir = folder();
  const { request } = createApp(await openAgent({ dataDir, skills: [{ name: 'pay', run: () => 'paid' }] }));
  await request('/approvals');
  // On the service's own thread, so a wait that blocked could only end in failure.
  const shell = new DatabaseSync(join(dataDir, 'store.db'));
  onTestFinished(() => shell.close());
  shell.exec('begin immediate');
  const paying = post(request, '/dispatch', { name: 'pay' });
  expect((await post(request, '/route', { query: 'pay' })).status).toBe(200);
  expect((await request('/health')).status).toBe(200);
  shell.exec('rollback');
  expect((await paying).body.summary).toBe('paid');
});

it.each(['/chat', '/v1/chat/completions'])(
  'counts a stream from %s as pending until it ends',
  async (path) => {
    const streams = [];
    const server = await standIn((_, response) => {
      streams.push(response.writeHead(200, { 'content-type': 'text/event-stream' }));
      response.write(`data: ${JSON.stringify(chunk({ content: 'a' }))}\n\n`);
    });
    const cwd = folder({ 'skill-router.yaml': 'maxPending: 2' });
    const { url } = await startService([], { cwd, env: { OPENAI_BASE_URL: server.url, OPENAI_MODEL: 'm' } });
    const open = () => fetch(url + path, { method: 'POST', body: '{"message": "hi", "stream": true}' });
    const [read, left] = [await open(), await open()];
    expect((await open()).status).toBe(503);

    await left.body.cancel();
    for (const stream of streams) stream.end(`data: ${JSON.stringify(chunk({}, 'stop'))}\n\n`);
    await read.text();
    await eventually(async () =>
      expect(await (await fetch(`${url}/metrics`)).text()).toContain('pending_requests 1\n'),
    );
  },
);
