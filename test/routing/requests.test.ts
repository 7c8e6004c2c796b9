import { createRouter } from 'skill-router';
import { afterAll, describe, expect, it } from 'vitest';
import { lookalikes, OFFICE } from '../support/catalogs.js';
import { names, openRouter } from '../support/product.js';

const router = await createRouter({ skills: OFFICE });
afterAll(() => router.close());
const first = async (query, history) => names(await router.route({ query, history }))[0];
const said = (...texts) => texts.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content }));

describe('requests as people write them', () => {
  it('offers a skill for each task in a message', async () => {
    const query = 'check the weather in Oslo and email it to Sam, then get me a cab';
    expect(names(await router.route({ query, k: 3 })).sort()).toEqual([
      'get_weather',
      'order_taxi',
      'send_email',
    ]);
  });

  it('keeps one task together across its clauses', async () => {
    const query =
      'My sister is getting married in Rome. I leave on Friday and come back on Monday, and I like a window seat on the plane.';
    expect(await first(query)).toBe('book_flight');
  });

  it.each(['and Madrid?', 'yes, do it', 'do it', '那后天呢'])(
    'follows up on the history: %s',
    async (query) => {
      expect(await first(query, said('will I need an umbrella in Paris?', 'Sure.'))).toBe('get_weather');
    },
  );

  it('follows a chain of follow-ups, and an answer to a question', async () => {
    expect(await first('and Oslo?', said('weather in Paris', 'Sunny.', 'and Madrid?', 'Hot.'))).toBe(
      'get_weather',
    );
    expect(await first('It is 1Z999 from Berlin', said('where is my parcel', 'What is its number?'))).toBe(
      'track_parcel',
    );
  });

  it.each(['Sure.', 'Sunny. Anything else?'])(
    'puts a new topic ahead of the history, after "%s"',
    async (reply) => {
      expect(await first('play a song', said('weather in Paris', reply))).toBe('play_music');
    },
  );

  it('reads tool calls and content parts, and is not steered by results', async () => {
    const history = [
      { role: 'user', content: [{ type: 'text', text: 'ACME?' }, { type: 'image_url' }] },
      { role: 'assistant', content: null, tool_calls: [{ function: { name: 'get_stock_price' } }] },
      { role: 'tool', content: 'send an email message to a recipient' },
    ];
    expect(await first('again', history)).toBe('get_stock_price');
  });

  it('finds the request at either end of a long paste', async () => {
    const log = '2025-03-01T10:00:00Z [warn] track_parcel worker=7 retry=3 image/png 502\n'.repeat(700);
    expect(await first(`${log}file a bug`)).toBe('create_issue');
    expect(await first(`Please file a bug for this:\n${log}`)).toBe('create_issue');
  });

  it('finds a skill by the end of a 50 KB description', async () => {
    const manual = {
      name: 'handbook',
      description: `${'General company guidance. '.repeat(2000)}Explains the zeppelin mooring rules.`,
    };
    expect(
      names(
        await (await openRouter({ skills: [...OFFICE, manual] })).route({ query: 'zeppelin mooring rules' }),
      )[0],
    ).toBe('handbook');
  });

  it('sees through slips of the finger', async () => {
    expect(await first('trnaslate plz')).toBe('translate_text');
  });

  it('puts skills that are named outright first', async () => {
    const similar = await openRouter({ skills: lookalikes(50) });
    const query =
      'We must create, delete, list and update invoices; use share_ticket_crm and copy_playlist_crm for it.';
    expect(
      names(await similar.route({ query }))
        .slice(0, 2)
        .sort(),
    ).toEqual(['copy_playlist_crm', 'share_ticket_crm']);
  });
});

describe('an honest list', () => {
  it('is short when sure, and longer when not', async () => {
    const similar = await openRouter({ skills: [...OFFICE, ...lookalikes(200)] });
    expect(names(await similar.route({ query: 'what is the weather forecast for Oslo' }))).toHaveLength(3);
    expect(names(await similar.route({ query: 'an invoice in the crm' })).length).toBeGreaterThan(6);
  });

  it('is capped by maxTokens, but never below three', async () => {
    const sizeAt = async (maxTokens) =>
      names(await router.route({ query: 'weather', k: 12, maxTokens })).length;
    expect([await sizeAt(1), await sizeAt(100_000)]).toEqual([3, 12]);
    expect(await sizeAt(400)).toSatisfy((size) => size > 3 && size < 12);
  });

  it('gives the same verdicts in a small catalog and a large one', async () => {
    const large = await openRouter({ skills: [...OFFICE, ...lookalikes(600)] });
    for (const each of [router, large]) {
      for (const query of ['translate this into Dutch', 'book me a flight to Rome'])
        expect((await each.route({ query })).noMatch).toBe(false);
      expect((await each.route({ query: 'why do cats purr?' })).noMatch).toBe(true);
    }
  });

  it('explains each candidate', async () => {
    const examples = new Map([['order_taxi', ['get me a ride home', 'book an uber']]]);
    const taught = await openRouter({ skills: OFFICE, examples });
    const { candidates } = await taught.route({
      query: 'Show the forecasts for Oslo. Then I need a ride to the hotel.',
      explain: true,
    });
    const evidence = Object.fromEntries(candidates.map(({ name, evidence }) => [name, evidence]));
    expect(evidence.get_weather).toMatchObject({
      matchedWords: ['forecasts'],
      clause: 'Show the forecasts for Oslo.',
    });
    expect(evidence.order_taxi).toMatchObject({
      nearestExample: 'get me a ride home',
      clause: 'Then I need a ride to the hotel.',
    });
  });

  it('moves a skill down for what it is not for', async () => {
    const query = 'find the email address of a customer';
    const rival = {
      name: 'search_contacts',
      description: 'Search people and companies in the address book.',
    };
    const scoreWith = async (notFor) => {
      const skills = [
        rival,
        ...OFFICE.map((skill) => (skill.name === 'send_email' ? { ...skill, notFor } : skill)),
      ];
      const { candidates } = await (await openRouter({ skills })).route({ query, k: 13 });
      return candidates.find(({ name }) => name === 'send_email').score;
    };
    expect(await scoreWith(['look up a customer’s email address'])).toBeLessThan((await scoreWith([])) / 3);
  });
});
