import { expect, it, vi } from 'vitest';
import { lookalikes, OFFICE } from '../support/catalogs.js';
import { ENGLISH_FOLDER, useHub } from '../support/hub.js';
import { names, openRouter } from '../support/product.js';
import { standIn } from '../support/stand-ins.js';

const byMeaning = { query: 'will it be rainy or sunny?' };
const embed = (text, index) => ({ index, embedding: /rainy|taxi/.test(text) ? [3, 0] : [0, 2] });

it('takes a model from a folder', async () => {
  const hub = await useHub();
  const router = await openRouter({ skills: OFFICE, model: ENGLISH_FOLDER });
  expect(names(await router.route(byMeaning))[0]).toBe('get_weather');
  expect(hub.requests).toEqual([]);
});

it('takes vectors from an endpoint, without the LLM’s key, and outlives its failure', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-for-the-llm');
  const endpoint = await standIn(({ body }) => ({ data: body.input.map(embed).reverse() }));
  const router = await openRouter({ skills: OFFICE, model: { baseURL: endpoint.url, model: 'tiny' } });

  expect(names(await router.route(byMeaning))[0]).toBe('order_taxi');
  expect(JSON.stringify(endpoint.requests)).not.toContain('sk-for-the-llm');

  endpoint.close();
  const result = await router.route({ query: 'play a song' });
  expect([names(result)[0], result.noMatch, typeof result.degraded]).toEqual(['play_music', false, 'string']);
});

it('sends an endpoint its own key, and none of the LLM’s headers', async () => {
  for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID'])
    vi.stubEnv(`OPENAI_${name}`, 'for-the-llm');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Gateway-Key: for-the-llm\nAuthorization: Bearer for-the-llm');
  const endpoint = await standIn(({ body }) => ({ data: body.input.map(embed) }));
  await openRouter({ skills: OFFICE, model: { baseURL: endpoint.url, model: 'tiny', apiKey: 'own' } });
  expect(endpoint.requests[0].headers.authorization).toBe('Bearer own');
  expect(JSON.stringify(endpoint.requests)).not.toContain('for-the-llm');
});

it.each([
  [10, 400],
  [3, 413],
  [1, 422],
])('fits an endpoint that takes %i texts a batch, and answers more with %i', async (limit, status) => {
  const endpoint = await standIn(({ body }, response) =>
    body.input.length > limit ? void response.writeHead(status).end() : { data: body.input.map(embed) },
  );
  const skills = [...lookalikes(40), ...OFFICE];
  const router = await openRouter({ skills, model: { baseURL: endpoint.url, model: 'tiny' } });
  endpoint.requests.length = 0;
  const result = await router.route({ query: 'is it rainy? Is it sunny? Is it cold? Is it windy?' });
  expect([result.degraded, names(result)]).toEqual([undefined, expect.arrayContaining(['order_taxi'])]);
  expect(endpoint.requests.filter(({ body }) => body.input.length > limit)).toEqual([]);
});

it('survives routers that open and close, side by side and in turn', async () => {
  for (let round = 0; round < 4; round++) {
    const routers = await Promise.all([openRouter({ skills: OFFICE }), openRouter({ skills: OFFICE })]);
    for (const router of routers) {
      expect(names(await router.route(byMeaning))[0]).toBe('get_weather');
      await router.close();
    }
  }
});
