import OpenAI from 'openai';
import { createApp, toolDefinition } from 'skill-router';
import { describe, expect, it, vi } from 'vitest';
import { lookalikes, OFFICE } from '../support/catalogs.js';
import { collectGarbage } from '../support/garbage.js';
import { eventually, openAgent } from '../support/product.js';
import { calling, chunk, completion, sendEvents, standIn } from '../support/stand-ins.js';

const tools = OFFICE.map((skill) => toolDefinition(skill, 'openai'));
const user = (content) => ({ role: 'user', content });
const ask = { model: 'm', tools, messages: [user('will it rain in Oslo?')] };
const search = ['general_fallback', { request: 'track a parcel' }];

async function proxyTo(answer, options = {}, agentOptions = {}) {
  const upstream = await standIn((request, response) =>
    answer(upstream.requests.length - 1, response, request),
  );
  const { request } = createApp(await openAgent({ skills: [], ...agentOptions }), {
    upstream: `${upstream.url}/base`,
    minTools: 3,
    ...options,
  });
  const client = new OpenAI({
    baseURL: 'http://localhost/v1',
    apiKey: 'theirs',
    maxRetries: 0,
    fetch: async (...args) => request(...args),
  });
  const offered = (at) =>
    upstream.requests[at].body.tools.map((tool) => tool.function?.name ?? tool.name ?? tool.type);
  return { request, client, offered, sent: upstream.requests };
}

it('cuts the tools, keeps the named and the built-in, and touches nothing else', async () => {
  const { request, sent, offered } = await proxyTo(() => completion('ok'));
  const body = {
    ...ask,
    tools: [...tools, { type: 'web_search' }],
    tool_choice: { type: 'function', function: { name: 'set_alarm' } },
  };
  const response = await request('/v1/chat/completions?x=1', {
    method: 'POST',
    body: JSON.stringify(body).replace('{', '{"seed":9223372036854775807,'),
  });
  expect(response.headers.get('x-skill-router')).toMatch(/^routed/);
  expect(offered(0)).toEqual(
    expect.arrayContaining(['web_search', 'get_weather', 'set_alarm', 'general_fallback']),
  );
  expect(offered(0).length).toBeLessThan(8);
  expect(sent[0].raw).toContain('"seed":9223372036854775807');
  expect(sent[0].url.href).toContain('/base/chat/completions?x=1');
});

it('keeps our key and the operator’s to ourselves, and passes errors and other paths on', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'operators');
  const { request, sent } = await proxyTo(
    (_, response) => void response.writeHead(429, { 'retry-after': '7' }).end('slow down'),
    { apiKey: 'ours' },
  );
  const get = (headers) => request('/v1/models', { headers });
  expect((await get({ authorization: 'Bearer ours' })).status).toBe(401);
  expect((await get({ authorization: 'Bearer ours', 'x-skill-router-key': 'ours' })).status).toBe(401);
  const response = await get({ 'x-skill-router-key': 'ours' });
  expect([response.status, response.headers.get('retry-after'), await response.text()]).toEqual([
    429,
    '7',
    'slow down',
  ]);
  expect(JSON.stringify(sent)).not.toMatch(/ours|operators/);
});

it('keeps a body for a client that is slow to read it', async () => {
  const { request } = await proxyTo(() => ({ data: [] }));
  const response = await request('/v1/models');
  await collectGarbage();
  expect(await response.json()).toEqual({ data: [] });
});

it('resolves the fallback unseen, and keeps the list for later turns', async () => {
  const replies = [calling(search), calling(search, ['track_parcel', {}]), 'ok'];
  const { client, sent, offered } = await proxyTo((at) => completion(replies[at]));
  const { message } = (await client.chat.completions.create(ask)).choices[0];
  expect(message.tool_calls.map((call) => call.function.name)).toEqual(['track_parcel']);
  expect(offered(0)).not.toContain('track_parcel');
  expect(offered(1)).toContain('track_parcel');
  await client.chat.completions.create({
    ...ask,
    messages: [...ask.messages, { role: 'assistant', content: 'Yes.' }, user('and in Bergen?')],
  });
  expect(sent[2].body.tools).toEqual(sent[1].body.tools);
});

it.each([
  [[search, ['track_parcel', {}]], ['track_parcel'], 'tool_calls'],
  [[search], undefined, 'stop'],
])('hides the fallback in a stream, even from a model that insists: %#', async (later, expected, finish) => {
  const deltas = (calls) =>
    calls.flatMap(([name, args], index) => [
      chunk({
        tool_calls: [{ index, id: `c${index}`, type: 'function', function: { name, arguments: '' } }],
      }),
      chunk({ tool_calls: [{ index, function: { arguments: JSON.stringify(args) } }] }),
    ]);
  const { client } = await proxyTo((at, response) =>
    sendEvents(response, [
      chunk({ role: 'assistant', content: at ? '' : 'Looking.' }),
      ...deltas(at ? later : [search]),
      chunk({}, 'tool_calls'),
      '[DONE]',
    ]),
  );
  const [{ message, finish_reason }] = (await client.chat.completions.stream(ask).finalChatCompletion())
    .choices;
  expect([message.content, message.tool_calls?.map((call) => call.function.name), finish_reason]).toEqual([
    'Looking.',
    expected,
    finish,
  ]);
});

describe('Responses', () => {
  const request = {
    model: 'm',
    input: 'will it rain in Oslo?',
    tools: OFFICE.map((skill) => toolDefinition(skill, 'responses')),
  };
  const call = (name, args) => ({
    type: 'function_call',
    id: name,
    call_id: name,
    name,
    arguments: JSON.stringify(args),
  });
  const outputs = [
    [{ type: 'reasoning', id: 'r', summary: [] }, call(...search)],
    [call(...search), call('track_parcel', {})],
    [],
  ];
  const responseAt = (at) => ({ id: `resp_${at}`, object: 'response', output: outputs[at] });

  it('hides the fallback, and pays what a stored response is owed', async () => {
    const { client, sent } = await proxyTo(responseAt);
    const { id, output } = await client.responses.create(request);
    expect(output.map(({ name }) => name)).toEqual(['track_parcel']);
    await client.responses.create({
      ...request,
      previous_response_id: id,
      input: [{ type: 'function_call_output', call_id: 'track_parcel', output: 'here' }],
    });
    expect(sent[2].body.input.map((item) => item.call_id)).toEqual(['general_fallback', 'track_parcel']);
    expect(sent[2].body.tools).toEqual(sent[1].body.tools);
  });

  it('makes one stream of two', async () => {
    const { client, sent } = await proxyTo((at, response) =>
      sendEvents(response, [
        { type: 'response.created', response: { ...responseAt(at), output: [] } },
        ...outputs[at].flatMap((item, output_index) => [
          { type: 'response.output_item.added', output_index, item },
          ...(item.name
            ? [{ type: 'response.function_call_arguments.delta', output_index, item_id: item.id, delta: '' }]
            : []),
        ]),
        { type: 'response.completed', response: responseAt(at) },
      ]),
    );
    const stream = client.responses.stream(request);
    const events = [];
    for await (const event of stream) events.push(event);
    expect(events.map((event) => event.output_index)).toEqual([undefined, 0, 1, 1, undefined]);
    const { id, output } = await stream.finalResponse();
    expect([id, ...output.map((item) => item.id)]).toEqual(['resp_0', 'r', 'track_parcel']);

    await client.responses.stream({ ...request, previous_response_id: id }).done();
    expect(sent[2].body).toMatchObject({
      previous_response_id: 'resp_1',
      input: [{ call_id: 'general_fallback' }, {}],
    });
  });
});

it.each([
  ['model unavailable', () => Promise.reject(new Error('down'))],
  ['still indexing', () => new Promise((_, reject) => setTimeout(reject, 3500, new Error('slow')))],
])('forwards all the tools and says why: %s', async (reason, embed) => {
  const model = { id: 'own', batchSize: 100, embedTexts: embed, embedRequest: embed };
  const { client, offered } = await proxyTo(() => completion('ok'), {}, { model });
  const { response } = await client.chat.completions
    .create({ ...ask, tools: lookalikes(50).map((skill) => toolDefinition(skill, 'openai')) })
    .withResponse();
  expect([response.headers.get('x-skill-router'), offered(0).length]).toEqual([`all tools; ${reason}`, 50]);
});

it('changes nothing in shadow mode, and reports what it would have', async () => {
  const { client, request, sent } = await proxyTo(
    (at) => completion(calling([at ? 'resize_image' : 'get_weather', {}])),
    { shadow: true },
  );
  for (const _ of [1, 2]) await client.chat.completions.create(ask);
  expect(sent[0].body).toEqual(ask);
  const report = { calls: 2, recall: 0.5, tokensSaved: expect.toSatisfy((saved) => saved > 300) };
  await eventually(async () => expect(await (await request('/proxy/stats')).json()).toMatchObject(report));
});
