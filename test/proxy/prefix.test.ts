import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CLIENTS } from '../support/clients.js';
import { folder } from '../support/files.js';
import { stores } from '../support/postgres.js';
import { proxyFor } from '../support/proxy.js';
import { SEARCH, seeker } from '../support/upstreams/index.js';
import { TOOLS, toolNamed } from '../support/ways-in.js';

/** Ten turns. In those marked `hidden`, the model wants a tool that the user's words do not suggest. */
const TURNS = Object.entries({
  'will it rain in Oslo?': 'get_weather',
  'and in Bergen?': 'get_weather',
  'email that to Sam': 'send_email',
  'hidden: what a day': 'git_push',
  'play some jazz': 'play_music',
  'now something calmer': 'play_music',
  'wake me at seven': 'set_alarm',
  'hidden: never mind': 'resize_image',
  'where is my parcel?': 'track_parcel',
  'email Sam about it': 'send_email',
});
const model = seeker(Object.fromEntries(TURNS.map(([words, name]) => [words, toolNamed(name)])));
const callsIn = ({ calls }) => calls.map(([name]) => name);

describe.each(stores())('on %s', (_, openStore) => {
  it.each([
    ['anthropic', { model: 'claude-fable-5-1', thinking: 'adaptive', cache: true, stream: true }],
    ['anthropic', { model: 'claude-sonnet-5-5', thinking: 'adaptive', cache: true }],
    ['responses', { model: 'gpt-5.4', store: false, stream: true }],
    ['responses', { model: 'gpt-5.4', chained: true, stream: true }],
  ])('every request of ten turns keeps its prefix, through restarts: %s %j', async (protocol, options) => {
    const proxy = await proxyFor(protocol, model, { store: await openStore() });
    const { say } = CLIENTS[protocol]({ fetch: proxy.fetch, tools: TOOLS, ...options });
    for (const [at, [words, name]] of TURNS.entries()) {
      if (at % 4 === 0 && at > 0) await proxy.restart();
      expect(callsIn(await say(words))).toEqual([name]);
    }
    expect(proxy.answers.filter((answer) => callsIn(answer).includes(SEARCH)).length).toBeGreaterThanOrEqual(
      2,
    );
    expect([proxy.refusals, new Set(proxy.keptPrefix())]).toEqual([[], new Set([true])]);
  });
});

const thinking = { model: 'claude-fable-5-1', thinking: 'adaptive', tools: TOOLS };

it('goes on from memory while the database is down', async () => {
  const dataDir = join(folder({ file: '' }), 'file');
  const proxy = await proxyFor('anthropic', model, { store: { dataDir, onWarning() {} } });
  const { say } = CLIENTS.anthropic({ fetch: proxy.fetch, ...thinking });
  for (const [words, name] of TURNS.slice(2, 5)) expect(callsIn(await say(words))).toEqual([name]);
  expect([proxy.refusals, new Set(proxy.keptPrefix())]).toEqual([[], new Set([true])]);
});

it('leaves alone a conversation whose thinking was signed without it', async () => {
  const proxy = await proxyFor('anthropic', model);
  let isDirect = true;
  const send = (url, init) =>
    isDirect ? fetch(proxy.url + new URL(url).pathname, init) : proxy.fetch(url, init);
  const { say } = CLIENTS.anthropic({ fetch: send, ...thinking });
  await say(TURNS[0][0]);
  isDirect = false;
  expect((await say(TURNS[2][0])).headers[0]).toBe('all tools; thinking was signed with all tools');
  expect(proxy.refusals).toEqual([]);
});

it('asks only once for a way of loading that the upstream refuses', async () => {
  const proxy = await proxyFor('responses', model, { upstream: { refusesLoading: true } });
  for (const system of ['First.', 'Second.']) {
    const { say } = CLIENTS.responses({ fetch: proxy.fetch, model: 'gpt-5.4', tools: TOOLS, system });
    expect(callsIn(await say(TURNS[3][0]))).toEqual(['git_push']);
  }
  expect(proxy.refusals).toHaveLength(1);
});

it('counts the rounds of a search against the tokens saved', async () => {
  const saved = [];
  for (const [words] of [TURNS[0], TURNS[3]]) {
    const proxy = await proxyFor('chat', model);
    await CLIENTS.chat({ fetch: proxy.fetch, model: 'm', tools: TOOLS }).say(words);
    saved.push(await (await proxy.fetch('/proxy/stats')).json());
  }
  expect(saved).toMatchObject([
    { routed: 2, recall: 1 },
    { routed: 2, recall: 0 },
  ]);
  expect(saved[1].tokensAfter).toBeGreaterThan(1.5 * saved[0].tokensAfter);
});
