import * as fc from 'fast-check';
import { createAgent, createApp } from 'skill-router';
import { afterAll, describe, expect, it } from 'vitest';
import { GIT, lookalikes, OFFICE } from '../support/catalogs.js';
import { CLIENTS } from '../support/clients.js';
import { lastingFolder } from '../support/files.js';
import { ENDLESS, randomModel, turnsAbout } from '../support/random-model.js';
import { SEARCH, seeker, sumUsage, UPSTREAMS } from '../support/upstreams/index.js';

const settings = { skills: [], dataDir: lastingFolder(), logLevel: 'silent' };
const agents = [await createAgent(settings), await createAgent(settings)];
afterAll(() => Promise.all(agents.map((agent) => agent.close())));

const CRM = lookalikes(22);
const TOOLS = [...OFFICE, ...GIT, ...CRM];
const namesOf = (tools) => tools.map(({ name }) => name);
const sometimes = fc.constantFrom(false, false, false, true);

/** The models that are known to load tools without a change to the list. */
const LOADING = {
  responses: ['gpt-5.4', 'gpt-6-sol'],
  anthropic: ['claude-haiku-4-5-20251001', 'claude-sonnet-5', 'claude-opus-4-8', 'claude-fable-5-1'],
};

const SETUPS = {
  chat: {
    model: fc.constantFrom('gpt-4o', 'gpt-5.4', 'house-model'),
    upstream: fc.constantFrom({}, { gemini: true }, { sameIndex: true }),
    client: fc.constant({}),
  },
  responses: {
    model: fc.constantFrom(...LOADING.responses, 'gpt-5.2', 'house-model'),
    upstream: fc.record({ refusesLoading: sometimes, emptyOutput: sometimes }),
    client: fc
      .tuple(
        fc.constantFrom({}, { store: false }, { chained: true }),
        fc.constantFrom([], ['translate_text', 'git_diff']),
        fc.constantFrom({}, { git: namesOf(GIT), crm: namesOf(CRM.slice(0, 8)) }),
      )
      .map(([history, custom, namespaces]) => ({ ...history, custom, namespaces })),
  },
  anthropic: {
    model: fc.constantFrom(...LOADING.anthropic, 'claude-sonnet-4-20250514', 'house-model'),
    upstream: fc.record({ refusesLoading: sometimes }),
    client: fc.record({ thinking: fc.constantFrom('off', 'adaptive', 'manual'), cache: fc.boolean() }),
  },
};

function forAllConversations(protocol, holds) {
  const conversations = fc.record({
    ...SETUPS[protocol],
    stream: fc.boolean(),
    turns: turnsAbout(TOOLS),
    // Which of the two apps takes each request, over and over.
    apps: fc.array(fc.constantFrom(0, 1), { minLength: 1, maxLength: 5 }),
  });
  return fc.assert(fc.asyncProperty(conversations, holds), { seed: 1, numRuns: 40 });
}

let conversationCount = 0;

/** Plays a conversation, and checks what holds with or without a proxy. `connect` gives the client's way in. */
async function converse(protocol, conversation, connect) {
  const { model, stream, turns, upstream: options } = conversation;
  const { behave, begin } = randomModel();
  const upstream = await UPSTREAMS[protocol](behave, options);
  const client = CLIENTS[protocol]({
    model,
    stream,
    tools: TOOLS,
    // The data folder outlives a run, and no run should continue an earlier one.
    system: `You are assistant number ${++conversationCount}.`,
    ignoresIndex: options.gemini || options.sameIndex,
    ...conversation.client,
    ...connect(upstream.url),
  });
  const results = [];
  try {
    for (const turn of turns) {
      begin(turn);
      const before = upstream.answers.length;
      const seen = await client.say(turn.topic.description);
      const answers = upstream.answers.slice(before);
      expect(seen.usage).toEqual(sumUsage(answers.map(({ usage }) => usage)));
      expect(seen.text).toContain(answers.at(-1).text ?? '');
      results.push({ seen, answers, made: answers.flatMap(({ calls }) => calls) });
    }
  } finally {
    upstream.close();
  }
  const refusals = upstream.refusals.map(({ rule, message }) => ({ rule, message }));
  return { results, refusals, keptPrefix: upstream.keptPrefix() };
}

describe.each(Object.keys(SETUPS))('%s', (protocol) => {
  it('holds any conversation without the proxy', () =>
    forAllConversations(protocol, async (conversation) => {
      const tools = [...TOOLS, { name: SEARCH, description: 'Find a tool.' }];
      const { results, refusals, keptPrefix } = await converse(protocol, conversation, (baseURL) => ({
        baseURL,
        tools,
      }));
      expect(refusals).toEqual([]);
      expect(keptPrefix).not.toContain(false);
      for (const { seen, made } of results) expect(seen.calls).toEqual(made);
    }));

  it('holds any conversation through the proxy, which stays unseen', async () => {
    let searches = 0;
    await forAllConversations(protocol, async (conversation) => {
      const { results, refusals, keptPrefix } = await converse(protocol, conversation, (url) => {
        const apps = agents.map((agent) => createApp(agent, { upstream: `${url}/v1` }));
        let sent = 0;
        const next = () => apps[conversation.apps[sent++ % conversation.apps.length]];
        return { fetch: async (...args) => next().request(...args) };
      });

      for (const { seen, answers, made } of results) {
        expect(seen.calls).toEqual(made.filter(([name]) => name !== SEARCH));
        expect(seen.raw.join('\n')).not.toContain(SEARCH);
        expect(seen.headers).not.toContain(null);
        expect(answers.length, 'rounds of searching').toBeLessThan(seen.replies.length * ENDLESS);
        searches += made.length - seen.calls.length;
      }

      // Where tools cannot be loaded the list has to grow, and that breaks the signatures of earlier thinking, once.
      const grows = conversation.upstream.refusesLoading || conversation.model === 'house-model';
      const others = refusals.filter(({ rule }) => rule !== 'loading refused').map(({ rule }) => rule);
      expect(grows ? [[], ['signature']] : [[]]).toContainEqual(others);
      if (LOADING[protocol]?.includes(conversation.model) && !conversation.upstream.refusesLoading)
        expect(keptPrefix).not.toContain(false);
    });
    // A proxy that only passed requests on would meet most of the above.
    expect(searches).toBeGreaterThan(40);
  });

  it.each([false, true])('makes what a search found callable; stream: %s', async (stream) => {
    const { url, answers } = await UPSTREAMS[protocol](seeker({ 'rain in Oslo': GIT[1] }));
    const { request } = createApp(agents[0], { upstream: `${url}/v1` });
    const { say } = CLIENTS[protocol]({
      fetch: async (...args) => request(...args),
      model: LOADING[protocol]?.at(-1) ?? 'gpt-4o',
      system: `You are assistant number ${++conversationCount}.`,
      tools: TOOLS,
      stream,
    });
    expect(await say('will it rain in Oslo?')).toMatchObject({ calls: [['git_push', {}]], text: 'Done.' });
    expect(answers.map(({ calls }) => calls[0]?.[0])).toEqual([SEARCH, 'git_push', undefined]);
  });
});
