import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createApp } from 'skill-router';
import { expect, it, onTestFinished } from 'vitest';
import { folder } from '../support/files.js';
import { agentOn, scriptedServer, tool } from '../support/mcp.js';
import { eventually } from '../support/product.js';

const text = (value) => ({ type: 'text', text: value });
const read = (name, more) => tool(name, { annotations: { readOnlyHint: true }, ...more });
const workflow = (more) =>
  join(
    folder({ 'flow.workflow.yaml': { name: 'flow', steps: [{ id: 'it', skill: 's__find' }], ...more } }),
    'flow.workflow.yaml',
  );

it('uses a stdio server that speaks only 2026-07-28, and hears its changes', async () => {
  const modern = { command: process.execPath, args: [resolve('test/support/modern-server.mjs')] };
  const { call, skills, warnings } = await agentOn({ modern });
  await eventually(() => expect(skills()).toEqual(['modern__grow']));
  expect((await call('modern__grow')).summary).toBe('done');
  await eventually(() => expect(skills()).toContain('modern__grown'));
  expect(warnings.join()).not.toContain('failed');
});

it('gives the model each result whole, and once', async () => {
  const outputSchema = { type: 'object', properties: { stock: { type: 'integer' } }, required: ['stock'] };
  const { call } = await agentOn({ s: scriptedServer([read('find', { outputSchema })]) });
  const cases = [
    [[text('Found 1.')], { orders: ['A-7'] }, 'Found 1.\n{"orders":["A-7"]}'],
    [[text('{"b": 2, "a": 1}')], { a: 1, b: 2 }, '{"b": 2, "a": 1}'],
    [[text('plain')], { result: 'plain' }, 'plain'],
    [[text('{"a": 1}'), text('{"a": 2}')], { result: [{ a: 1 }, { a: 2 }] }, '{"a": 1}\n{"a": 2}'],
    [[text('Mug')], { stock: null }, 'Mug\n{"stock":null}'],
    [[text('Mug')], undefined, 'Mug'],
    [undefined, [1, 2], '[1,2]'],
    [[{ type: 'video', name: 'clip' }, text('Mug')], null, '[video clip]\nMug'],
    [[], { id: 'ID' }, '{"id":"1234567890123456789"}'],
    [[text('{"id": 1234567890123456789}')], { id: 'ID' }, '{"id": 1234567890123456789}'],
  ];
  for (const [content, structuredContent, summary] of cases) {
    const result = JSON.stringify({ content, structuredContent }).replace('"ID"', '1234567890123456789');
    expect((await call('s__find', { result })).summary).toBe(summary);
  }
});

it('passes structured content, and no malformed block, through our own server', async () => {
  const { agent } = await agentOn({ s: scriptedServer([read('find')]) });
  const app = await createApp(agent);
  const fetch = (url, init) =>
    app.fetch(new Request(url, { ...init, headers: [...init.headers, ['host', '127.0.0.1']] }));
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL('http://127.0.0.1/mcp'), { fetch }));
  onTestFinished(() => client.close());
  const result = JSON.stringify({ content: [text('One.'), { type: 'image' }], structuredContent: { id: 7 } });
  const args = { name: 's__find', arguments: { result } };
  expect((await client.callTool({ name: 'call_read_skill', arguments: args })).content).toEqual([
    text('One.\n[image]\n{"id":7}'),
  ]);
});

it('still checks a workflow against the fields of an outputSchema', async () => {
  const rows = { type: 'array', items: { properties: { stock: { type: 'integer' } } } };
  const s = scriptedServer([read('find', { outputSchema: { type: 'object', properties: { rows } } })]);
  const skills = workflow({ result: '${it.structuredContent.rows[0].stok}' });
  await expect(agentOn({ s }, { skills })).rejects.toThrow('Did you mean "stock"?');
});

it('gives a server’s error output to the operator alone, without its secrets', async () => {
  const s = scriptedServer([read('find')], { env: { CRM: 'from-the-entry' }, envFile: '.env' });
  const { agent, call, warnings } = await agentOn({ s }, {}, { '.env': 'FROM_FILE=from-the-file' });
  await call('s__find', { complain: 'dismissal of Jane' });
  const result = await call('s__find', { die: true }, { requestId: 'r' });
  expect(result.status).toBe('error');
  expect(JSON.stringify([result, await agent.trace('r')])).not.toMatch(/Jane|from-the/);
  expect(warnings.join()).toContain('dismissal of Jane [redacted] [redacted]');
});

it('holds a server’s tools, and the workflows that use them, to its permissions', async () => {
  const s = scriptedServer([read('find')], { permissions: ['hr'] });
  const { agent } = await agentOn({ s }, { skills: workflow() });
  for (const name of ['s__find', 'flow']) {
    const as = (...permissions) => agent.dispatch({ name }, { name: 'key', permissions });
    expect((await as('sales')).error.code).toBe('permission_denied');
    expect((await as('hr')).status).toBe('ok');
  }
});

it('never sends a write whose time ran out while it waited, and says that nothing was done', async () => {
  const [hold, log] = ['hold', 'log'].map((name) => join(folder(), name));
  const s = scriptedServer([tool('save'), read('find')], { timeoutMs: 2000, env: { HOLD: hold } });
  const { call, skills, warnings } = await agentOn({ s });
  await eventually(() => expect(skills()).toHaveLength(2));
  writeFileSync(hold, '');
  await call('s__find', { die: true });
  await eventually(() => expect(warnings.join()).toContain('restarted'));

  // The first waits for the server to start again, and the second waits in the queue behind it.
  const save = (requestId) => call('s__save', { log }, { requestId });
  for (const { error } of await Promise.all(['first', 'second'].map(save)))
    expect(error.message).toContain('nothing was done');
  rmSync(hold);
  await eventually(async () => expect((await call('s__find')).status).toBe('ok'));
  expect((await save('second')).status).toBe('ok');
  expect(readFileSync(log, 'utf8')).toBe('called\n');
});

it.each(['SIGINT', 'SIGTERM'])('lets a write finish when the whole process group gets %s', async (signal) => {
  const cwd = folder({
    'mcp.json': { mcpServers: { s: scriptedServer([tool('save')]) } },
    'main.mjs': `
      import { writeFileSync } from 'node:fs';
      import { createAgent } from '${pathToFileURL(resolve('dist/index.js'))}';
      const agent = await createAgent({ mcp: 'mcp.json', dataDir: '.', logLevel: 'silent' });
      process.on('${signal}', () => writeFileSync('go', ''));
      const first = await agent.dispatch({ name: 's__save', arguments: { log: 'log', until: 'go' } });
      const second = await agent.dispatch({ name: 's__save' });
      console.log(first.status, second.status);
      await agent.close();`,
  });
  const child = spawn(process.execPath, ['main.mjs'], { cwd, detached: true });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = child.stdout.toArray();
  await eventually(() => expect(existsSync(join(cwd, 'log'))).toBe(true));
  process.kill(-child.pid, signal);
  await once(child, 'close');
  expect((await output).join('')).toBe('ok ok\n');
});

it('holds a workflow to the permissions of a server that has not come up', async () => {
  const s = { command: process.execPath, args: ['-e', ''], permissions: ['hr'] };
  const { agent } = await agentOn({ s }, { skills: workflow() });
  const { error } = await agent.dispatch({ name: 'flow' }, { name: 'key', permissions: [] });
  expect(error.message).toContain('lacks a permission');
});
