import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { agentOn, ODD_SERVER, referenceServer } from '../support/mcp.js';
import { eventually, names, startService } from '../support/product.js';

it('routes to and guards the real filesystem server', async () => {
  const files = { 'a.txt': 'old', 'huge.txt': 'x'.repeat(6e6) };
  const { agent, root, call } = await agentOn(
    { fs: referenceServer('filesystem', '${workspaceFolder}') },
    {},
    files,
  );
  const path = join(root, 'a.txt');
  expect(names(await agent.route({ query: 'rename this file' }))[0]).toBe('fs__move_file');
  expect((await call('fs__read_text_file', { path, head: null })).summary).toBe('old');

  const edit = { path, edits: [{ oldText: 'old', newText: 'new' }] };
  expect((await call('fs__edit_file', { ...edit, dry_run: true })).error.message).toContain('"dryRun"');
  const { approvalId } = await call('fs__edit_file', edit);
  expect(readFileSync(path, 'utf8')).toBe('old');
  await agent.decide(approvalId, { approve: true });

  expect((await call('fs__read_text_file', { path: join(root, 'huge.txt') })).error.message).toMatch(
    /maximum size/,
  );
  expect((await call('fs__read_text_file', { path })).summary).toBe('new');
});

it('runs one server’s writes in order, and leaves out tools that need tasks', async () => {
  vi.stubEnv('GRAPH', join(folder(), 'memory.jsonl'));
  const memory = { ...referenceServer('memory'), env: { MEMORY_FILE_PATH: '${env:GRAPH}' }, confirm: false };
  const { agent, call } = await agentOn({ memory, everything: referenceServer('everything') });
  await Promise.all(
    [...'abcde'].map((name) =>
      call('memory__create_entities', { entities: [{ name, entityType: 't', observations: [] }] }),
    ),
  );
  expect((await call('memory__read_graph')).debug.data.structuredContent.entities).toHaveLength(5);
  expect(agent.router.catalog.find('everything__echo')).toBeDefined();
  expect(agent.router.catalog.find('everything__simulate-research-query')).toBeUndefined();
});

it('uses a server over HTTP', async () => {
  const { url } = await startService([], { env: { SKILL_ROUTER_API_KEY: 'key' } });
  const { call } = await agentOn({ far: { url: `${url}/mcp`, headers: { authorization: 'Bearer key' } } });
  expect(
    (await call('far__call_read_skill', { name: 'calculate_expression', arguments: { expression: '6*7' } }))
      .summary,
  ).toContain('42');
});

it('reads every page, follows changes, and indexes the instructions', async () => {
  const { agent, call } = await agentOn(
    { odd: ODD_SERVER, wary: { ...ODD_SERVER, trustAnnotations: false } },
    { skills: OFFICE },
  );
  expect(names(await agent.route({ query: 'zeppelins' }))[0]).toMatch(/^(odd|wary)__/);
  for (const name of ['odd__no_schema', 'wary__pid'])
    expect((await call(name)).error.code).toBe('approval_required');
  await call('odd__grow');
  await eventually(() => expect(agent.router.catalog.find('odd__grown')).toBeDefined());
});

it('reports and restarts a server that fails, dies or hangs, while the others work', async () => {
  const broken = { command: process.execPath, args: ['-e', 'throw new Error("no licence")'] };
  const { call, warnings } = await agentOn({
    broken,
    unset: { command: '${input:api-key}' },
    odd: { ...ODD_SERVER, timeoutMs: 5000 },
  });
  const pids = new Set([(await call('odd__pid')).summary]);
  for (const fault of ['odd__die', 'odd__freeze']) {
    expect((await call(fault)).status).toBe('error');
    pids.add(await eventually(async () => (await call('odd__pid')).debug.data.content[0].text));
  }
  expect(pids.size).toBe(3);
  for (const part of ['no licence', 'API_KEY is not set', 'out of cheese', 'not answering'])
    expect(warnings.join()).toContain(part);
});

it('leaves no child behind, even when killed', async () => {
  const cwd = folder({ 'mcp.json': { mcpServers: { odd: { ...ODD_SERVER, env: { PID_FILE: 'pids' } } } } });
  const { child } = await startService(['--mcp', 'mcp.json'], { cwd });
  const pids = JSON.parse(readFileSync(join(cwd, 'pids'), 'utf8'));
  const living = () =>
    pids.filter((pid) =>
      new RegExp(`^ *${pid} +[^Z ]`, 'm').test(execFileSync('ps', ['-A', '-o', 'pid,stat'])),
    );
  expect(living()).toHaveLength(2);
  child.kill('SIGKILL');
  await eventually(() => expect(living()).toEqual([]));
});
