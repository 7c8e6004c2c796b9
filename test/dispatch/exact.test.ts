import { createApp, toolDefinition } from 'skill-router';
import { expect, it } from 'vitest';
import { folder } from '../support/files.js';
import { CLI, eventually, openAgent, startNode } from '../support/product.js';
import { calling, completion, scriptedLlm, standIn } from '../support/stand-ins.js';

const ID = '1234567890123456789';
const list = { type: 'array', items: { type: 'string' } };
const echo = (parameters, more = {}) => ({
  name: 'echo',
  parameters,
  effect: 'read',
  run: (args) => args,
  ...more,
});
const ids = echo({ properties: { text: { type: 'string' }, count: { type: 'integer' }, any: {}, list } });

async function caller(skill) {
  const agent = await openAgent({ skills: [skill] });
  return async (args) => {
    const { debug, error } = await agent.dispatch({ name: 'echo', arguments: args });
    return debug?.data ?? error.code;
  };
}

it('gives a long integer as its digits, or refuses it', async () => {
  const call = await caller(ids);
  for (const given of [
    `{"text": ${ID}}`,
    `{text: ${ID},}`,
    JSON.stringify(`{"text": ${ID}}`),
    { text: BigInt(ID) },
  ])
    expect(await call(given)).toEqual({ text: ID });
  expect(await call({ list: `[${ID}]` })).toEqual({ list: [ID] });
  expect(await call(`{"any": {"id": -${ID}}}`)).toEqual({ any: { id: `-${ID}` } });
  const rounded = Number(ID);
  for (const given of [
    `{"count": ${ID}}`,
    `{"count": ${ID}.0}`,
    { count: rounded },
    { text: rounded },
    { any: [rounded] },
  ])
    expect(await call(given)).toBe('invalid_arguments');
  expect(await call('{"count": 5000000000000000000, "any": 6.02214076e23}')).toEqual({
    count: 5e18,
    any: 6.02214076e23,
  });
  expect(await call({ count: 7n })).toEqual({ count: 7 });
});

it('keeps it through HTTP, MCP and a workflow', async () => {
  const workflow = `
parameters: {properties: {id: {type: string}}}
steps: [{skill: echo, arguments: {text: ${ID}, list: ["\${input.id}", "\${session.id}", "\${${ID}}"]}}]`;
  const agent = await openAgent({ skills: [ids, folder({ 'flow.workflow.yaml': workflow })] });
  const send = async (path, body) => {
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    return (await createApp(agent).request(path, { method: 'POST', body, headers })).text();
  };
  const call = `{"name": "echo", "arguments": {"text": ${ID}}}`;
  expect(JSON.parse(await send('/dispatch', call)).debug.data).toEqual({ text: ID });
  const rpc = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "call_read_skill", "arguments": ${call}}}`;
  expect(await send('/mcp', rpc)).toContain(ID);

  const expected = { echo: { text: ID, list: [ID, ID, ID] } };
  const run = await send('/workflows/flow/run', `{"input": {"id": ${ID}}, "session": {"id": ${ID}}}`);
  expect(JSON.parse(run).result).toEqual(expected);
  const given = { id: BigInt(ID) };
  expect((await agent.runWorkflow('flow', { input: given, session: given })).result).toEqual(expected);

  const skill =
    'export default { name: "echo", parameters: { type: "object" }, effect: "read", run: (a) => a };';
  const { child, output, exited } = startNode([CLI, 'mcp'], { cwd: folder({ 'skills/echo.js': skill }) });
  child.stdin.write(`${rpc}\n`);
  await eventually(() => expect(output.stdout).toContain(ID));
  child.stdin.end();
  expect((await exited).code).toBe(0);
});

it('keeps it from an LLM that gives arguments as an object, and replays it whole', async () => {
  const first = JSON.stringify(completion(calling(['echo', 'ARGS']))).replace('"ARGS"', `{"text": ${ID}}`);
  const server = await standIn((_, response) => {
    if (server.requests.length > 1) return completion('Done.');
    response.setHeader('content-type', 'application/json').end(first);
  });
  const agent = await openAgent({ skills: [ids], llm: { baseURL: server.url, model: 'm' } });
  expect((await agent.chat({ message: 'echo' })).calls[0].debug.data).toEqual({ text: ID });

  const raw = await scriptedLlm(calling(['echo', `{"count": ${ID}}`]), 'Sorry.');
  await (await openAgent({ skills: [ids], llm: raw.llm })).chat({ message: 'echo' });
  expect(raw.requests[1].body.messages.at(-2).tool_calls[0].function.arguments).toContain(ID);
});

it('gives a result’s bigint as digits, and refuses an id that was rounded', async () => {
  const output = { properties: { id: { type: 'integer' } } };
  const call = await caller(
    echo(
      { type: 'object' },
      { output, run: ({ name, isBig }) => ({ [name]: isBig ? BigInt(ID) : Number(ID) }) },
    ),
  );
  expect(await call({ name: 'id', isBig: true })).toEqual({ id: ID });
  expect(await call({ name: 'userId' })).toBe('invalid_output');
  expect(await call({ name: 'nanoseconds' })).toEqual({ nanoseconds: Number(ID) });
});

it('keeps the meaning of null and "null"', async () => {
  const properties = {
    tags: { anyOf: [list, { type: 'null' }] },
    note: { type: ['string', 'null'], default: 'x' },
    any: { description: 'Anything.' },
    either: { anyOf: [{ type: 'string' }, { const: null }] },
    list,
  };
  const call = await caller(echo({ properties }));
  const nulls = { tags: null, note: null, any: null, either: null };
  expect(await call({ ...nulls, list: null })).toEqual(nulls);
  expect(await call({ tags: 'null', note: 'null', any: 'null' })).toEqual({
    tags: null,
    note: 'null',
    any: 'null',
  });
  expect(await call({ list: 'null' })).toBe('invalid_arguments');

  const workflow = `{parameters: {properties: {note: {}}}, steps: [{skill: echo, arguments: {note: "\${input.note}"}}]}`;
  const agent = await openAgent({
    skills: [echo({ properties }), folder({ 'flow.workflow.yaml': workflow })],
  });
  expect((await agent.runWorkflow('flow', { input: { note: null } })).result.echo).toEqual({ note: null });
  expect((await agent.runWorkflow('flow')).result.echo).toEqual({ note: 'x' });
});

it('fills in only required defaults under omitDefaults, at any depth', async () => {
  const row = { properties: { a: { default: 1 }, b: { default: 2 } }, required: ['b'] };
  const parameters = { ...row, properties: { ...row.properties, rows: { type: 'array', items: row } } };
  expect(await (await caller(echo(parameters, { omitDefaults: true })))({ rows: [{}] })).toEqual({
    b: 2,
    rows: [{ b: 2 }],
  });
});

it('takes any fields only where the root says nothing of them', async () => {
  expect(await (await caller(echo({ type: 'object' })))({ a: null })).toEqual({ a: null });
  expect(toolDefinition(echo({ type: 'object' }), 'mcp').inputSchema.additionalProperties).toBe(true);
  for (const parameters of [undefined, { type: 'object', properties: {} }])
    expect(await (await caller(echo(parameters)))({ a: 1 })).toBe('invalid_arguments');
});

it('reads a library caller’s Date as it would have come over HTTP', async () => {
  const agent = await openAgent({
    skills: [{ name: 'book', parameters: { type: 'object' }, run: (args) => args }],
  });
  const at = new Date(0);
  const { debug } = await agent.dispatch({ name: 'book', arguments: { at, all: [at] } });
  expect(debug.data).toEqual({ at: at.toISOString(), all: [at.toISOString()] });
});
