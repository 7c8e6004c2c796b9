import { describe, expect, it } from 'vitest';
import { lookalikes, OFFICE } from '../support/catalogs.js';
import { CLIENTS } from '../support/clients.js';
import { post } from '../support/product.js';
import { SEARCH, seeker, sumUsage, UPSTREAMS } from '../support/upstreams/index.js';

const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const hello = user('hello');
const VERSION = { 'anthropic-version': '2023-06-01' };

const PLAIN = {
  chat: ['/chat/completions', { model: 'gpt-4o', messages: [hello] }],
  responses: ['/responses', { model: 'gpt-5.4', input: [hello] }],
  anthropic: ['/messages', { model: 'claude-opus-5', max_tokens: 2048, messages: [hello] }],
};

/** A stand-in whose model thinks and calls `a`. `send` posts a plain request with some fields changed. */
async function open(protocol, options, reply = { thinks: true, calls: [['a', {}]] }) {
  const upstream = await UPSTREAMS[protocol](() => reply, options);
  const [path, plain] = PLAIN[protocol];
  const send = ({ headers = VERSION, suffix = '', ...fields } = {}) =>
    post(fetch, `${upstream.url}/v1${path}${suffix}`, { ...plain, ...fields }, headers);
  return { ...upstream, send, view: () => upstream.answers.at(-1).view };
}

/** A row has the rule, the faulty fields or a function from a first reply to them, and the stand-in's options. */
const refuses = (protocol, first, rows) =>
  it.each(rows.map(([rule, fault, options]) => [rule, fault, options]))(
    'refuses: %s (%#)',
    async (rule, fault, options) => {
      const { send, refusals } = await open(protocol, options);
      const reply = await send(first);
      const { status, body } = await send(typeof fault === 'function' ? fault(reply.body) : fault);
      expect([reply.status, status, ...refusals.map(({ rule }) => rule)]).toEqual([200, 400, rule]);
      expect([body].flat()[0].error).toMatchObject({
        message: refusals[0].message,
        ...(options?.gemini ? { status: 'INVALID_ARGUMENT' } : { type: 'invalid_request_error' }),
      });
    },
  );

describe('chat', () => {
  const tool = (name, parameters) => ({ type: 'function', function: { name, parameters } });
  const result = (id) => ({ role: 'tool', tool_call_id: id, content: 'ok' });
  const after =
    (rest) =>
    ({ choices: [{ message }] }) => ({ messages: [hello, ...rest(message, message.tool_calls[0])] });
  const unsigned = after((message, call) => [
    { ...message, tool_calls: [{ ...call, extra_content: undefined }] },
    result(call.id),
  ]);

  refuses('chat', { tools: [tool('a')] }, [
    ['tool name', { tools: [tool('a.b')] }],
    ['tool name', { tools: [tool('a'.repeat(65))] }],
    ['tool name', { tools: [tool('1a')] }, { gemini: true }],
    ['repeated tool', { tools: [tool('a'), tool('a')] }],
    ['too many tools', { tools: lookalikes(129).map(({ name }) => tool(name)) }],
    ['empty tools', { tools: [] }],
    ['pattern', { tools: [tool('a', { properties: { b: { pattern: '^\\p{L}+$' } } })] }],
    ['tool choice', { tools: [tool('a')], tool_choice: tool('b') }],
    ['stream options', { stream_options: { include_usage: true } }],
    ['call without result', after((message) => [message])],
    ['call without result', after((message, { id }) => [message, hello, result(id)])],
    ['result without call', after((_, { id }) => [result(id)])],
    ['empty calls', after((message) => [{ ...message, tool_calls: [] }, hello])],
    ['empty content', { messages: [hello, assistant(null), hello] }],
    ['thought signature', unsigned, { gemini: true }],
  ]);

  it.each([
    [{}, [0, 1]],
    [{ sameIndex: true }, [0, 0]],
    [{ gemini: true }, [undefined, undefined]],
  ])('numbers streamed calls: %o', async (options, indexes) => {
    const { url } = await UPSTREAMS.chat(({ round }) => (round ? {} : { calls: [['a'], ['b']] }), options);
    const client = CLIENTS.chat({
      baseURL: url,
      model: 'm',
      tools: OFFICE,
      stream: true,
      ignoresIndex: true,
    });
    const starts = (await client.say('hello')).raw[0].match(/{"id".*"name".*/g);
    expect(starts.map((line) => JSON.parse(line).choices[0].delta.tool_calls[0].index)).toEqual(indexes);
  });
});

describe('responses', () => {
  const tool = (name, more) => ({ type: 'function', name, ...more });
  const space = (...tools) => ({ type: 'namespace', name: 'space', description: 'Some.', tools });
  const added = (...tools) => ({ type: 'additional_tools', role: 'developer', tools });
  const result = ({ type, call_id }) => ({ type: `${type}_output`, call_id, output: 'ok' });
  const custom = { type: 'custom_tool_call', call_id: 'c', name: 'a', input: '' };
  const deferred = tool('b', { defer_loading: true });
  const after =
    (rest) =>
    ({ output }) => ({ input: [hello, ...rest(...output)] });

  refuses('responses', { tools: [tool('a')] }, [
    ['call without result', after((thought, call) => [thought, call])],
    ['call without result', ({ id }) => ({ previous_response_id: id })],
    ['call without result', { input: [custom] }],
    ['result without call', after((_, call) => [result(call)])],
    ['result without call', { input: [result(custom)] }],
    ['result without call', { input: [custom, result({ ...custom, type: 'function_call' })] }],
    ['reasoning without item', after((thought) => [thought, hello])],
    ['item without reasoning', after((_, call) => [call, result(call)])],
    ['repeated id', ({ id, output }) => ({ previous_response_id: id, input: output })],
    ['unknown response', { previous_response_id: 'resp_none' }],
    ['unknown item', { input: [{ type: 'item_reference', id: 'fc_none' }] }],
    ['deferred without search', { tools: [space(deferred)] }],
    ['search without deferred', { tools: [tool('a'), { type: 'tool_search' }] }],
    ['empty namespace', { tools: [space()] }],
    ['tool name', { tools: [tool('a.b')] }],
    ['repeated tool', { tools: [tool('a'), tool('a')] }],
    ['tool choice', { tools: [tool('a')], tool_choice: tool('b') }],
    ['role', { input: [hello, { ...added(tool('b')), role: 'user' }] }],
    ['model cannot load', { model: 'gpt-5.2', input: [hello, added(tool('b'))] }],
    ['loading refused', { input: [hello, added(tool('b'))] }, { refusesLoading: true }],
  ]);

  it('stores a history, with the tools that were added to it', async () => {
    const { send, url, view, keptPrefix } = await open('responses');
    const tools = [tool('a'), deferred, { type: 'tool_search' }];
    const { body } = await send({ tools, input: [hello, added(space(tool('c')))] });
    const input = [result(body.output[1])];
    await send({ tools, previous_response_id: body.id, input });
    expect(view()).toEqual({
      callable: ['a', 'space__c'],
      lastUserText: 'hello',
      calledSinceUser: ['a'],
      round: 1,
    });
    await send({
      input: [hello, ...body.output.map(({ id }) => ({ type: 'item_reference', id })), ...input],
    });
    expect([view().calledSinceUser, keptPrefix()]).toEqual([['a'], [true, false]]);

    const stored = (id, method) => fetch(`${url}/v1/responses/${id}`, { method });
    expect(await (await stored(body.id)).json()).toEqual(body);
    await stored(body.id, 'DELETE');
    for (const { id } of [body, (await send({ store: false })).body])
      expect((await stored(id)).status).toBe(404);
  });

  it('calls a custom tool in a namespace, and can leave the last event empty', async () => {
    const { url } = await UPSTREAMS.responses(seeker({ rain: OFFICE[0] }), { emptyOutput: true });
    const shape = { custom: ['get_weather'], namespaces: { sky: ['get_weather'] } };
    const client = CLIENTS.responses({ baseURL: url, model: 'm', tools: OFFICE, stream: true, ...shape });
    const { replies, raw } = await client.say('rain?');
    expect(replies[0].output[1]).toMatchObject({ type: 'custom_tool_call', namespace: 'sky' });
    expect(raw[0]).toMatch(/response\.completed.*"output":\[\]/);
  });
});

describe('anthropic', () => {
  const marker = { cache_control: { type: 'ephemeral' } };
  const tool = (name, more) => ({ name, input_schema: { type: 'object' }, ...more });
  const deferred = tool('b', { defer_loading: true });
  const tools = [tool('a'), deferred];
  const text = (words, more) => ({ type: 'text', text: words, ...more });
  const use = { type: 'tool_use', id: 'u', name: 'a', input: {} };
  const result = (content, id = 'u') => ({ type: 'tool_result', tool_use_id: id, content });
  const loop = (...blocks) => [hello, assistant([use]), user(blocks)];
  const reference = (tool_name) => ({ type: 'tool_reference', tool_name });
  const addition = (name) => ({
    role: 'system',
    content: [{ type: 'tool_addition', tool: { type: 'tool_reference', name } }],
  });
  const beta = (name) => ({ ...VERSION, 'anthropic-beta': `other,${name}` });
  const adding = { tools, headers: beta('mid-conversation-tool-changes-2026-07-01') };
  const thinking = { type: 'adaptive' };
  const dropping = { ...thinking, block_binding: { prefix_mismatch_behavior: 'drop_block' } };
  const first = { thinking, tools: [tool('a')] };
  const replay =
    ({ opening = hello, edit, ...fields }) =>
    ({ content: [thought, call] }) => ({
      ...first,
      messages: [opening, assistant([{ ...thought, ...edit }, call]), user([result('ok', call.id)])],
      ...fields,
    });

  refuses('anthropic', first, [
    ['no version', { headers: {} }],
    ['no max_tokens', { max_tokens: undefined }],
    ['tool name', { tools: [tool('a.b')] }],
    ['repeated tool', { tools: [tool('a'), tool('a')] }],
    ['tool choice', { tools, tool_choice: { type: 'tool', name: 'c' } }],
    ['all deferred', { tools: [deferred] }],
    ['all deferred', { tools: [deferred], suffix: '/count_tokens' }],
    ['deferred marker', { tools: [tool('a'), { ...deferred, ...marker }] }],
    ['too many markers', { ...marker, system: [...'abcd'].map((words) => text(words, marker)) }],
    ['unknown reference', { tools, messages: loop(result([reference('c')])) }],
    ['unknown reference', { ...adding, messages: [hello, addition('c')] }],
    ['mixed result', { tools, messages: loop(result([text('found'), reference('b')])) }],
    ['call without result', { messages: [hello, assistant([use])] }],
    ['call without result', { messages: loop(text('first'), result('ok')) }],
    ['result without call', { messages: [user([result('ok')])] }],
    ['repeated id', { messages: [...loop(result('ok')), ...loop(result('ok'))] }],
    ['empty content', { messages: [hello, assistant([]), hello] }],
    ['empty content', { messages: [user([text('')])] }],
    ['addition beta', { tools, messages: [hello, addition('b')] }],
    ['addition model', { ...adding, model: 'claude-sonnet-5', messages: [hello, addition('b')] }],
    ['addition position', { ...adding, messages: [addition('b'), hello] }],
    ['addition position', { ...adding, messages: [hello, addition('b'), hello] }],
    ['addition position', { ...adding, messages: [hello, assistant('Yes.'), addition('b')] }],
    ['model cannot load', { tools, model: 'claude-sonnet-4-20250514' }],
    ['model cannot load', { tools, model: 'claude-3-7-sonnet-latest' }],
    ['loading refused', { tools }, { refusesLoading: true }],
    ['thinking first', { thinking: { type: 'enabled', budget_tokens: 1024 }, messages: loop(result('ok')) }],
    ['signature', replay({ edit: { thinking: 'Something else.' } })],
    ['signature', replay({ tools: [tool('a'), tool('b')] })],
    ['signature', replay({ system: 'Be brief.' })],
    ['signature', replay({ opening: user('goodbye') })],
    ['binding beta', replay({ system: 'Be brief.', thinking: dropping })],
  ]);

  it.each([
    [{ tools }, ['a']],
    [{ tools, tool_choice: { type: 'none' } }, []],
    [
      { tools, model: 'claude-haiku-4-5', messages: loop(result([reference('b')]), text('go on')) },
      ['a', 'b'],
    ],
    [{ ...adding, messages: [...loop(result('ok')), addition('b')] }, ['a', 'b']],
  ])('lets the model call what is loaded: %#', async (fields, callable) => {
    const { send, view } = await open('anthropic');
    await send(fields);
    expect(view().callable).toEqual(callable);
  });

  it.each([
    [{ opening: user([text('hello', marker)]), tools: [tool('a', marker)] }, true, undefined],
    [{ tools }, false, undefined],
    [
      { system: 'Be brief.', thinking: dropping, headers: beta('thinking-binding-controls-2026-08-01') },
      false,
      1,
    ],
  ])('takes thinking back after a change that it allows: %#', async (change, kept, dropped) => {
    const { send, keptPrefix } = await open('anthropic');
    const { status, body } = await send(replay(change)((await send(first)).body));
    expect([status, keptPrefix(), body.input_transformations?.length]).toEqual([200, [kept], dropped]);
  });

  it('counts tokens without asking the model', async () => {
    const { send, answers } = await open('anthropic');
    const { body } = await send({ suffix: '/count_tokens', max_tokens: undefined });
    expect([body, answers]).toEqual([{ input_tokens: expect.any(Number) }, []]);
  });
});

describe.each([
  ['chat', {}, ['length', 'content_filter']],
  ['responses', { chained: true }, ['max_output_tokens', 'content_filter']],
  ['anthropic', { thinking: 'manual', cache: true }, ['max_tokens', 'refusal']],
])('%s with its official client', (protocol, variation, reasons) => {
  const { model } = PLAIN[protocol][1];
  const talkTo = ({ url }, stream) =>
    CLIENTS[protocol]({ baseURL: url, model, tools: OFFICE, stream, ...variation });

  it.each([false, true])('accepts a valid conversation; stream: %s', async (stream) => {
    const upstream = await UPSTREAMS[protocol](seeker({ rain: OFFICE[0], mail: OFFICE[1] }));
    const { say } = talkTo(upstream, stream);
    const seen = [await say('will it rain?'), await say('mail that to me')];
    expect(seen).toMatchObject([
      { calls: [['get_weather', {}]], text: 'Done.' },
      { calls: [['send_email', {}]], text: 'Done.' },
    ]);
    const [billed, reported] = [seen, upstream.answers].map((all) => sumUsage(all.map(({ usage }) => usage)));
    expect([billed, upstream.refusals, upstream.keptPrefix()]).toEqual([reported, [], [true, true, true]]);
  });

  it('says why a reply was cut short', async () => {
    const finishes = ['length', 'content_filter'];
    const upstream = await UPSTREAMS[protocol](({ round }) => ({ text: 'Well', finish: finishes[round] }));
    const { say } = talkTo(upstream, true);
    for (const reason of reasons) expect((await say('hello')).raw[0]).toContain(`reason":"${reason}"`);
  });
});

it('has a model that searches for a tool that it cannot call', () => {
  const view = { callable: [SEARCH], lastUserText: 'will it rain?', calledSinceUser: [] };
  expect(seeker({ rain: OFFICE[0] })(view).calls).toEqual([[SEARCH, { request: OFFICE[0].description }]]);
});
