import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { cacheDirectory } from '../../src/common/user-cache.js';
import { OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { names, openRouter } from '../support/product.js';
import { standIn } from '../support/stand-ins.js';

const MODEL_FOLDER = join(cacheDirectory('models'), 'Xenova/all-MiniLM-L6-v2');
const byMeaning = { query: 'will it be rainy or sunny?' };

async function useHub({ breakOff = false } = {}) {
  const hub = await standIn(({ url }, response) => {
    const file = join(MODEL_FOLDER, url.pathname.split('/resolve/main/')[1]);
    if (!existsSync(file)) return void response.writeHead(404).end();
    const content = readFileSync(file);
    response.setHeader('content-length', content.length);
    if (breakOff && url.pathname.endsWith('.onnx'))
      response.write(content.subarray(0, 1e5), () => response.destroy());
    else response.end(content);
  });
  const cache = folder();
  vi.stubEnv('HF_ENDPOINT', hub.url);
  vi.stubEnv('SKILL_ROUTER_CACHE', cache);
  return { hub, cached: () => readdirSync(cache, { recursive: true }).join() };
}

it('downloads the model once, reporting progress', async () => {
  const { hub } = await useHub();
  const onProgress = vi.fn();
  await openRouter({ skills: OFFICE, onProgress });
  expect(onProgress.mock.calls.some(([p]) => p.task.includes('.onnx') && p.done === p.total)).toBe(true);

  hub.requests.length = 0;
  expect(names(await (await openRouter({ skills: OFFICE })).route(byMeaning))[0]).toBe('get_weather');
  expect(hub.requests).toEqual([]);
});

it('keeps nothing of an interrupted download, and serves from keywords', async () => {
  const { cached } = await useHub({ breakOff: true });
  const router = await openRouter({ skills: OFFICE });
  const result = await router.route({ query: 'book a flight' });
  expect(result).toMatchObject({ noMatch: false, degraded: expect.stringContaining('could not be loaded') });
  expect(names(result)[0]).toBe('book_flight');
  expect(cached()).not.toMatch(/\.onnx|\.tmp/);
});

it('takes a model from a folder', async () => {
  const { hub } = await useHub();
  const router = await openRouter({ skills: OFFICE, model: MODEL_FOLDER });
  expect(names(await router.route(byMeaning))[0]).toBe('get_weather');
  expect(hub.requests).toEqual([]);
});

it('takes vectors from an endpoint, without the LLM’s key, and outlives its failure', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-for-the-llm');
  const embed = (text, index) => ({ index, embedding: /rainy|taxi/.test(text) ? [3, 0] : [0, 2] });
  const endpoint = await standIn(({ body }) => ({ data: body.input.map(embed).reverse() }));
  const router = await openRouter({ skills: OFFICE, model: { baseURL: endpoint.url, model: 'tiny' } });

  expect(names(await router.route(byMeaning))[0]).toBe('order_taxi');
  expect(JSON.stringify(endpoint.requests)).not.toContain('sk-for-the-llm');

  endpoint.close();
  const result = await router.route({ query: 'play a song' });
  expect([names(result)[0], result.noMatch, typeof result.degraded]).toEqual(['play_music', false, 'string']);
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
