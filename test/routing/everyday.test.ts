import { createRouter } from 'skill-router';
import { afterAll, expect, it } from 'vitest';
import { lookalikes, OFFICE } from '../support/catalogs.js';
import { names, openRouter } from '../support/product.js';

const router = await createRouter({ skills: [...OFFICE, ...lookalikes(40)] });
afterAll(() => router.close());
const after = (asked, answered) => [
  { role: 'user', content: asked },
  { role: 'assistant', content: answered },
];

it.each([
  ['the checkout page crashes on Safari and the devs don’t know yet', 'create_issue'],
  ['I have to be up at half five', 'set_alarm'],
  ['only eggs and spinach left in the fridge', 'find_recipe'],
  ['¿hará frío mañana en Burgos?', 'get_weather'],
  ['où est mon colis', 'track_parcel'],
  ['weck mich um sieben', 'set_alarm'],
  ['空港までタクシーを呼んで', 'order_taxi'],
  ['включи что-нибудь из джаза', 'play_music'],
])('understands %j', async (query, skill) => {
  const result = await router.route({ query });
  expect([names(result)[0], result.noMatch, result.degraded]).toEqual([skill, false, undefined]);
});

it.each([
  ['thanks, that’s all', []],
  ['thanks, that’s all', after('weather in Oslo?', 'Sunny. Anything else?')],
  ['谢谢，没别的事了', after('北京天气怎么样', '晴天。')],
])('offers just three for %j', async (query, history) => {
  expect(await router.route({ query, history })).toMatchObject({ noMatch: true, candidates: { length: 3 } });
});

it('takes a yes for whatever was offered', async () => {
  const history = after('is it raining in Leeds?', 'Yes, heavily. Shall I call you a cab?');
  expect(names(await router.route({ query: 'yes please', history })).slice(0, 3)).toContain('order_taxi');
});

it('reads a long answer with the question, though it sounds like a request', async () => {
  const history = after('I need to send someone an email', 'What should it say?');
  const query =
    'The weather forecast for the city looks bad, so the share price of the company may fall, and my parcel is late';
  expect(names(await router.route({ query, history }))).toContain('send_email');
});

it('does not take a question in the middle of a Chinese reply for one that it ends with', async () => {
  const route = async (mark) =>
    router.route({ query: '上海', history: after('查一下天气', `要带伞吗${mark}不用，今天是晴天。`) });
  const [asked, exclaimed] = [await route('？'), await route('！')];
  expect(asked.candidates[0].score).toBeCloseTo(exclaimed.candidates[0].score, 2);
});

const MOODS = 'calm busy odd long slow tense quiet strange hard dull'.split(' ');
const TIMES = 'morning evening spring autumn winter summer fortnight season term stretch'.split(' ');
const filler = MOODS.flatMap((mood) => TIMES.map((time) => `It has been a ${mood} ${time} for everyone.`));

it.each([
  ['its prose', filler],
  [
    'more prose than is read whole',
    [1, 2, 3, 4].flatMap((n) => filler.map((line) => `${'Yes, '.repeat(n)}${line}`)),
  ],
  ['a log', Array.from({ length: 2000 }, (_, at) => `12:00:${at} WARN [pool-${at}] retry=${at}\n`)],
])('finds a request in the middle of %s', async (_, lines) => {
  const query = lines.toSpliced(lines.length / 2, 0, 'Please get me a cab to the station.').join(' ');
  expect(names(await router.route({ query }))).toContain('order_taxi');
});

it.each([
  ['with numbers in it', filler.toSpliced(50, 0, 'Set alarm 06:30 12/03.').join(' '), 'set_alarm'],
  [
    'with no full stop',
    `${filler.slice(0, 40).join(' ').replaceAll('.', ',')} get me a cab to the station`,
    'order_taxi',
  ],
])('finds a request in a long message %s', async (_, query, skill) => {
  expect(names(await router.route({ query }))).toContain(skill);
});

it('takes an MCP tool’s own name for naming it, unless many servers have it', async () => {
  const skills = [...'abcde'].flatMap((server) => [
    { name: `${server}__get_item` },
    { name: `${server}__do_${server}`, description: 'Does a thing.' },
  ]);
  const own = await openRouter({ skills });
  const named = async (query) =>
    (await own.route({ query, explain: true })).candidates
      .filter(({ evidence }) => evidence.named)
      .map(({ name }) => name);
  expect((await named('run do_b, then do_e')).sort()).toEqual(['b__do_b', 'e__do_e']);
  expect(await named('run get_item')).toEqual([]);
});
