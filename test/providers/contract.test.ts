import { toolDefinition } from 'skill-router';
import { describe, expect, it } from 'vitest';
import { afterRefusal, loadingFor, writeRequest } from '../../src/providers/delivery.js';
import { PROVIDERS } from '../../src/providers/index.js';
import { readTurns } from '../../src/providers/turns.js';
import { OFFICE } from '../support/catalogs.js';
import { SEARCH, UPSTREAMS } from '../support/upstreams/index.js';

/* The contract of `Provider`. A new protocol needs a stand-in, and a model for each of its ways to load tools. */

const MODELS = {
  additional_tools: 'gpt-5.4',
  tool_addition: 'claude-opus-5',
  tool_reference: 'claude-sonnet-5',
};
const SEARCH_CALL = [SEARCH, { request: 'a "taxi" für 周' }];
const WEATHER_CALL = ['get_weather', { city: 'Oslo' }];
const argumentsOf = ({ name, arguments: args }) => [name, typeof args === 'string' ? JSON.parse(args) : args];

describe.each(PROVIDERS)('$name', (provider) => {
  const { requests, messages, replies, client } = provider;
  const tools = [...OFFICE, { name: SEARCH }].map(requests.define);
  const said = (content) => ({ messages: client.fromMessage({ role: 'user', content }) });

  function draftOf(entries, { model = 'm', offered } = {}) {
    const body = client.newRequest({ model }, 'Be brief.');
    return { body, entries: [{ messages: requests.read(body).messages }, ...entries], tools, offered };
  }

  async function connect(behave) {
    const upstream = await UPSTREAMS[provider.name](behave);
    const post = await client.connect({ baseURL: `${upstream.url}/v1` });
    function send(draft, { stream, ...delivery } = {}) {
      const headers = new Headers();
      const body = writeRequest(provider, draft, delivery, headers);
      return post({ ...body, ...(stream && { stream }) }, { headers });
    }
    return { ...upstream, send };
  }

  function joined(events) {
    const reader = replies.streamReader();
    const text = events.map((event) => reader.add(event) ?? '').join('');
    expect(reader.isComplete).toBe(true);
    return { text, response: reader.response() };
  }

  it('reads back the request that it wrote, and writes that again unchanged', () => {
    const body = JSON.parse(
      JSON.stringify(writeRequest(provider, draftOf([said('Hello.')]), {}, new Headers())),
    );
    const request = requests.read(body);
    expect(request).toMatchObject({ model: 'm', system: 'Be brief.', chosen: [] });
    expect(request.tools.map(({ name, kind }) => [name, kind])).toEqual(
      tools.map(({ name }) => [name, 'function']),
    );
    expect(readTurns(request.messages)).toEqual([{ role: 'user', text: 'Hello.', called: [] }]);
    expect(JSON.stringify(requests.write(body, request))).toBe(JSON.stringify(body));
    expect(requests.write(body, { ...request, tools: [] }).tools).toBeUndefined();
  });

  it.each([false, true])(
    'reads a reply, and sends it back with its results; streamed: %s',
    async (stream) => {
      const upstream = await connect(() => ({
        text: 'One moment.',
        thinks: true,
        calls: [SEARCH_CALL, WEATHER_CALL],
      }));
      const answer = await upstream.send(draftOf([said('Hello.')]), { stream });
      const { response, text = 'One moment.' } = stream
        ? joined(await Array.fromAsync(answer))
        : { response: answer };
      const reply = replies.read(response);
      expect([text, reply.finish, reply.calls.map(argumentsOf)]).toEqual([
        'One moment.',
        'stop',
        [SEARCH_CALL, WEATHER_CALL],
      ]);
      expect(reply.usage.totalTokens).toBeGreaterThan(reply.usage.outputTokens);
      expect(reply.messages.every(messages.isFromModel)).toBe(true);

      const results = reply.calls.map(({ id }) => ({ messages: [messages.result(id, 'ok')] }));
      for (const written of [reply.messages, client.fromMessage(client.toMessage(reply))])
        await upstream.send(draftOf([said('Hello.'), { messages: written }, ...results]));
      expect(upstream.answers.at(-1).view.calledSinceUser).toEqual([SEARCH, 'get_weather']);
    },
  );

  it.each(['length', 'content_filter'])('tells a reply that ended by %s', async (finish) => {
    const { send } = await connect(() => ({ text: 'Well', finish }));
    const events = await Array.fromAsync(await send(draftOf([said('Hello.')]), { stream: true }));
    expect(replies.read(joined(events).response).finish).toBe(finish);
    expect(() => replies.read({})).toThrow('the answer holds no');
  });

  it('hides searches, from a response and from streams that it joins', async () => {
    const { send } = await connect(({ round }) => ({
      text: `${round}.`,
      calls: [SEARCH_CALL, ...(round ? [WEATHER_CALL] : [])],
    }));
    const filter = replies.streamFilter({});
    const shown = [];
    for (const round of [0, 1]) {
      if (round) filter.nextRound();
      for await (const event of await send(draftOf([said('Hello.')]), { stream: true }))
        shown.push(...filter.pass(event));
    }
    const { text, response } = joined([...shown, ...filter.end()]);
    const whole = replies.hideSearches(await send(draftOf([said('Hello.')])), {});
    expect(text).toBe('0.1.');
    for (const one of [response, whole])
      expect(replies.read(one).calls.map(argumentsOf)).toEqual([WEATHER_CALL]);
  });

  it.each(provider.loadings)('adds tools by $name, and keeps the prefix', async (loading) => {
    const model = MODELS[loading.name];
    const upstream = await connect(({ round }) =>
      round === 1 ? { calls: [SEARCH_CALL] } : { text: 'Fine.' },
    );
    const [entries, offered] = [[said('Hello.')], ['get_weather', SEARCH]];
    async function step(...more) {
      entries.push(...more);
      offered.push(...more.flatMap(({ added = [] }) => added));
      const reply = replies.read(await upstream.send(draftOf(entries, { model, offered }), { loading }));
      entries.push({ messages: reply.messages });
      return reply;
    }
    await step();
    const { calls } = await step(said('A song.'), { added: ['play_music'] });
    await step({ added: ['order_taxi'], search: { callId: calls[0].id, text: 'Found.' } });
    expect(upstream.answers.map(({ view }) => view.callable.length)).toEqual([2, 3, 4]);
    expect(upstream.keptPrefix()).toEqual([true, true]);

    const draft = draftOf(entries, { model, offered });
    expect([loadingFor(provider, draft.body), loadingFor(provider, { model: 'house-model' })]).toEqual([
      loading,
      undefined,
    ]);
    const after = (status, message) => afterRefusal(provider, draft, { loading }, { status, message });
    expect(after(400, 'Unknown field.').loading).not.toBe(loading);
    expect([after(429, 'Slow down.'), after(400, 'The prompt is too long.')]).toEqual([undefined, undefined]);
  });
});

it('mends names and patterns that a provider is known to refuse', () => {
  const letters = { type: 'string', pattern: '^\\p{L}+$' };
  const parameters = {
    properties: { pattern: letters, tags: { items: letters }, code: { pattern: '^\\d+$' } },
  };
  const { name, parameters: sent } = toolDefinition({ name: '3d_print', parameters }, 'responses');
  expect(name).toMatch(/^_3d_print_\w{8}$/);
  expect(toolDefinition({ name: '-x' }, 'mcp').name).toMatch(/^x_/);
  const mended = { type: 'string', description: 'It must match /^\\p{L}+$/u.' };
  expect(sent.properties).toEqual({ pattern: mended, tags: { items: mended }, code: { pattern: '^\\d+$' } });
});
