import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createApp } from 'skill-router';
import { describe, expect, it, vi } from 'vitest';
import { folder } from '../support/files.js';
import { CLI, command, eventually, names, openAgent, post, startNode } from '../support/product.js';
import { scriptedLlm } from '../support/stand-ins.js';

const ids = ({ steps }) => steps.map(({ id }) => id);
const open = { additionalProperties: true };
const withFlow = (flow, skills) =>
  openAgent({
    skills: [
      ...skills.map((skill) => ({ parameters: open, ...skill })),
      folder({ 'flow.workflow.yaml': flow }),
    ],
  });

describe('weekly_sales_report', () => {
  it('posts the report from the command, with no input and nothing configured', async () => {
    const { stdout, code } = await command(['workflow', 'run', 'weekly_sales_report', '--json']);
    const result = JSON.parse(stdout);
    expect([code, ...ids(result)]).toEqual([
      0,
      'query_sales',
      'query_inventory',
      'generate_weekly_report',
      'send_chat_message',
    ]);
    expect(readFileSync(result.steps[3].debug.data.file, 'utf8')).toMatch(/Sample data.*monitor is low/s);
  });

  it('mails the administrator when the data is incomplete, once that is approved', async () => {
    const agent = await openAgent();
    const { request } = createApp(agent);
    const { body: waiting } = await post(request, '/workflows/weekly_sales_report/run', {
      input: { period: 'this week' },
    });
    expect(waiting).toMatchObject({
      status: 'waiting',
      skill: 'send_email',
      arguments: { to: ['admin@example.com'] },
    });
    const { body: done } = await post(request, `/approvals/${waiting.approvalId}`, { approve: true });
    expect([done.status, ...ids(done)]).toEqual(['ok', 'query_sales', 'query_inventory', 'send_email']);
    const calls = (await agent.trace(done.requestId)).events.filter(({ type }) => type === 'call');
    expect(calls.map(({ skill }) => skill).sort()).toEqual([
      'query_inventory',
      'query_sales',
      'send_email',
      'send_email',
    ]);
  });

  it('is routed to, permitted and dry-run like any skill', async () => {
    const query = "Turn last week's sales into a weekly report and send it to the team";
    const agent = await openAgent();
    expect(names(await agent.route({ query }))[0]).toBe('weekly_sales_report');
    expect(await agent.dispatch({ name: 'weekly_sales_report', dryRun: true })).toMatchObject({
      status: 'ok',
      operation: 'write',
      dryRun: true,
    });
    const limited = await openAgent({ permissions: ['chat:send'] });
    expect(names(await limited.route({ query }))).not.toContain('weekly_sales_report');
    await expect(limited.runWorkflow('weekly_sales_report')).rejects.toMatchObject({ code: 'forbidden' });
  });
});

it('moves data whole and typed, and never reads it as an expression', async () => {
  const rows = Array.from({ length: 500 }, (_, n) => ({ n, note: '${session.user}' }));
  const flow = `parameters: {properties: {absent: {type: string}}}
steps:
  - skill: read
  - skill: echo
    arguments: {rows: '\${read}', text: '\${length(read) / 2} for \${session.user}, $\${x}', absent: '\${input.absent}', or: '\${session.x ?? 1}'}
result: \${echo}`;
  const agent = await withFlow(flow, [
    { name: 'read', run: () => rows },
    { name: 'echo', run: (args) => args },
  ]);
  expect((await agent.runWorkflow('flow', { session: { user: 'ana' } })).result).toEqual({
    rows,
    text: '250 for ana, ${x}',
    or: 1,
  });
});

it('runs writes in parallel when they are declared independent', async () => {
  const agent = await withFlow(
    'steps: [{independent: true, parallel: [{skill: pay, id: a}, {skill: pay, id: b}]}]',
    [{ name: 'pay', run: () => 1 }],
  );
  expect((await agent.runWorkflow('flow')).result).toEqual({ a: 1, b: 1 });
});

it('stops at a rule whose value is missing', async () => {
  const agent = await withFlow('steps: [{skill: read}, {if: read.n < 100, then: [{skill: read, id: b}]}]', [
    { name: 'read', run: () => ({}) },
  ]);
  expect(await agent.runWorkflow('flow')).toMatchObject({
    status: 'error',
    error: { message: expect.stringContaining('read.n has no value') },
  });
});

it('runs arms at the same time, and takes the branch for a failure', async () => {
  let running = 0;
  const read = {
    name: 'read',
    effect: 'read',
    run: async () => ++running && (await setTimeout(30, 1)) && running,
  };
  const fail = { name: 'fail', run: () => Promise.reject(new Error('down')) };
  const flow =
    'steps: [{parallel: [{skill: read, id: a}, {skill: read, id: b}]}, {skill: fail, onError: [{skill: read}]}]';
  expect(await (await withFlow(flow, [read, fail])).runWorkflow('flow')).toMatchObject({
    status: 'ok',
    result: { a: 2, b: 2, read: 3 },
  });
});

it.each([true, false])(
  'stops at a write in doubt, until a person says that it happened: %s',
  async (happened) => {
    const run = vi.fn().mockReturnValueOnce(new Promise(() => {}));
    const agent = await withFlow('steps: [{skill: pay, onError: continue}, {skill: tell}]', [
      { name: 'pay', timeoutMs: 20, run },
      { name: 'tell', run() {} },
    ]);
    const again = () => agent.runWorkflow('flow', { requestId: 'r' });
    expect([(await again()).status, (await again()).status]).toEqual(['outcome_unknown', 'outcome_unknown']);
    await agent.settle({ requestId: 'r', step: 'pay', happened });
    expect(ids(await again())).toEqual(['pay', 'tell']);
    expect(run).toHaveBeenCalledTimes(happened ? 1 : 2);
  },
);

it('carries on after a kill, with the results that it had', async () => {
  const cwd = folder({
    hang: '',
    'skills/flow.workflow.yaml':
      'steps: [{skill: draw}, {skill: pay, arguments: {n: "${draw}"}}, {skill: wait}]',
    'skills/all.js': `import { appendFileSync, existsSync } from 'node:fs';
      export default [
        { name: 'draw', effect: 'read', run: Math.random },
        { name: 'pay', parameters: { properties: { n: {} } }, run: ({ n }) => appendFileSync('ledger', String(n)) },
        { name: 'wait', effect: 'read', run: () => existsSync('hang') && new Promise(() => appendFileSync('waiting', '')) },
      ];`,
  });
  const args = ['workflow', 'run', 'flow', '--request-id', 'r', '--json'];
  const { child } = startNode([CLI, ...args], { cwd });
  await eventually(() => expect(existsSync(join(cwd, 'waiting'))).toBe(true));
  child.kill('SIGKILL');
  rmSync(join(cwd, 'hang'));
  const { status, result } = JSON.parse((await command(args, { cwd })).stdout);
  expect([status, readFileSync(join(cwd, 'ledger'), 'utf8')]).toEqual(['ok', String(result.draw)]);
});

describe('plans', () => {
  const plan =
    '```yaml\nsteps:\n  - skill: calculate_expression\n    id: sum\n    arguments: {expression: 6*7}\n  - skill: manage_todos\n    arguments: {action: add, content: "pay ${sum.result}"}\n```';
  const message = 'work out six times seven and add paying it to my to-do list';

  it('are checked against the shortlist, mended by the model, and run by the engine', async () => {
    const server = await scriptedLlm(
      'steps: [{skill: get_weather, arguments: {city: Oslo}}]',
      plan,
      'Noted.',
    );
    const result = await (await openAgent({ llm: server.llm })).chat({ message, plan: true });
    expect(server.requests[1].body.messages.at(-1).content).toContain(
      'no skill named "get_weather" is available',
    );
    expect(result).toMatchObject({
      reply: 'Noted.',
      calls: [{ id: 'sum' }, { summary: 'Added:\n1. pay 42' }],
    });
  });

  it('can be shown without running', async () => {
    const { env } = await scriptedLlm(plan);
    const result = JSON.parse((await command(['chat', message, '--show-plan', '--json'], { env })).stdout);
    expect(result).toMatchObject({ calls: [], plan: { steps: [{ id: 'sum' }, { skill: 'manage_todos' }] } });
  });
});
