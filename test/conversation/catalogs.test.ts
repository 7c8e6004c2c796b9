import { join } from 'node:path';
import { createApp, toolDefinition } from 'skill-router';
import { describe, expect, it } from 'vitest';
import { countingModel } from '../support/counting-model.js';
import { folder } from '../support/files.js';
import { openAgent, openRouter, post } from '../support/product.js';
import { scriptedLlm } from '../support/stand-ins.js';
import { SEARCH, seeker } from '../support/upstreams/index.js';
import { enter, TOOLS, toolNamed, WAYS_IN } from '../support/ways-in.js';

/* The contract of `Catalogs`, which every way in must keep. */

const overridesFile = (overrides) => join(folder({ 'overrides.yaml': overrides }), 'overrides.yaml');
const answers = () => ({ text: 'Fine.' });

/** A model that searches for a tool once, whatever it is offered. */
const searchesFor = (name) => {
  let hasSearched = false;
  return () => {
    const calls = hasSearched ? [] : [[SEARCH, { request: toolNamed(name).description }]];
    hasSearched = true;
    return calls.length > 0 ? { calls } : answers();
  };
};

describe.each(Object.entries(WAYS_IN))('%s', (_, way) => {
  it('takes up a lesson at once', async () => {
    const { agent, say, seen } = await enter(way, answers);
    await say('will it rain?');
    await agent.teach({ query: 'read me the blue list', skill: 'resize_image' });
    await say('read me the blue list');
    expect(seen.map((names) => names.includes('resize_image'))).toEqual([false, true]);
  });

  it('honours overrides and `always`', async () => {
    const overrides = overridesFile({
      get_weather: { disabled: true },
      order_taxi: { examples: ['will it rain?'], description: 'Hails a cab.' },
      set_alarm: { always: true },
    });
    // A client's tools need not be skills of ours.
    const options = { overrides, always: 'git_m*', ...(way.bringsTools && { skills: [] }) };
    const { say, seen, upstream } = await enter(way, searchesFor('get_weather'), options);
    await say('will it rain?');
    expect(seen[0]).toEqual(expect.arrayContaining(['order_taxi', 'set_alarm', 'git_merge']));
    expect([seen.length, seen.flat().includes('get_weather')]).toEqual([2, false]);
    for (const { raw } of upstream.requests) expect(raw).toContain('Hails a cab.');
  });

  it.each([
    [[], false],
    [['sky', 'mail'], true],
  ])('offers only what the permissions %j allow', async (permissions, isOffered) => {
    const tools = TOOLS.map((tool) =>
      tool.name === 'get_weather' ? { ...tool, permissions: ['sky'] } : tool,
    );
    const skills = tools.map((tool) => ({ ...tool, effect: 'read', run() {} }));
    const overrides = overridesFile({ send_email: { permissions: ['mail'], always: true } });
    const { say, seen } = await enter(way, searchesFor('get_weather'), { skills, overrides, permissions });
    await say('will it rain?');
    expect(['get_weather', 'send_email'].map((name) => seen.flat().includes(name))).toEqual([
      isOffered,
      isOffered,
    ]);
  });
});

describe('in the proxy', () => {
  const proxy = WAYS_IN['the proxy for Chat Completions'];

  it('matches a server’s tool by the name that its skill has here', async () => {
    const tools = TOOLS.map((tool) => ({ ...tool, name: `mcp__office__${tool.name}` }));
    const overrides = overridesFile({ office__get_weather: { disabled: true } });
    const { say, seen } = await enter(proxy, seeker({}), { tools, skills: [], overrides });
    await say('will it rain?');
    expect(seen[0]).toContain(SEARCH);
    expect(seen[0]).not.toContain('mcp__office__get_weather');
  });

  it('withholds a disabled tool from a short list too, and refuses to force it', async () => {
    const overrides = overridesFile({ get_weather: { disabled: true } });
    const { send, seen } = await enter(proxy, answers, { skills: [], overrides });
    const tools = TOOLS.slice(0, 2).map((tool) => toolDefinition(tool, 'openai'));
    const body = { model: 'm', tools, messages: [{ role: 'user', content: 'hello' }] };
    await post(send, '/v1/chat/completions', body);
    expect(seen).toEqual([['send_email']]);
    const forced = await post(send, '/v1/chat/completions', { ...body, tool_choice: tools[0] });
    expect([forced.status, forced.body.error.message]).toEqual([403, expect.stringContaining('get_weather')]);
  });

  it('does not hold a client’s tool to the permissions of a bundled namesake', async () => {
    const { say, seen } = await enter(proxy, answers, { skills: undefined });
    await say('send an email to Sam');
    expect(seen[0]).toContain('send_email');
  });

  it('embeds a list once for each caller, and drops only that caller’s lists for room', async () => {
    const { model, embedded } = countingModel();
    const keys = ['ann', 'bob'].map((name) => ({ name, key: name }));
    const { request } = createApp(await openAgent({ skills: [], model }), {
      upstream: (await scriptedLlm('ok')).url,
      keys,
    });
    const isEmbedded = async (key, tools) => {
      const before = embedded.texts;
      const body = {
        tools: tools.map((tool) => ({ type: 'function', function: tool })),
        messages: [{ role: 'user', content: 'hello' }],
      };
      await post(request, '/v1/chat/completions', body, { 'x-skill-router-key': key });
      return embedded.texts > before;
    };
    const huge = (mark) =>
      TOOLS.map(({ name }, at) => ({ name: name + mark, description: at ? 'A tool.' : ' '.repeat(2e7) }));
    expect([
      await isEmbedded('ann', TOOLS),
      await isEmbedded('ann', TOOLS),
      await isEmbedded('bob', TOOLS),
    ]).toEqual([true, false, true]);
    for (const mark of 'ab') await isEmbedded('bob', huge(mark));
    expect([await isEmbedded('ann', TOOLS), await isEmbedded('bob', TOOLS)]).toEqual([false, true]);
  });
});

it('puts `always` skills into a route’s tools, within `allow`, and reports a slip', async () => {
  const warnings = [];
  const router = await openRouter({
    skills: TOOLS,
    always: ['git_?og', 'set_alarn'],
    onWarning: (text) => warnings.push(text),
  });
  const toolsFor = async (request) =>
    (await router.route({ query: 'will it rain?', format: 'mcp', ...request })).tools.map(({ name }) => name);
  expect((await toolsFor({})).slice(-2)).toEqual(['git_log', SEARCH]);
  expect(await toolsFor({ allow: ['get_weather'] })).toEqual(['get_weather', SEARCH]);
  expect(warnings).toEqual([expect.stringContaining('Did you mean "set_alarm"')]);
});

it.each([
  ['/route', { query: 'will it rain?' }],
  [
    '/v1/chat/completions',
    {
      tools: TOOLS.map((tool) => toolDefinition(tool, 'openai')),
      messages: [{ role: 'user', content: 'will it rain?' }],
    },
  ],
])('remembers a request to %s only for the caller who made it', async (path, body) => {
  const { model, embedded } = countingModel();
  const { request } = createApp(await openAgent({ skills: TOOLS, model }), {
    upstream: (await scriptedLlm('ok')).url,
    keys: ['ann', 'bob'].map((name) => ({ name, key: name })),
  });
  const isEmbedded = async (key) => {
    const before = embedded.requests;
    await post(request, path, body, { 'x-skill-router-key': key });
    return embedded.requests > before;
  };
  expect([await isEmbedded('ann'), await isEmbedded('ann'), await isEmbedded('bob')]).toEqual([
    true,
    false,
    true,
  ]);
});
