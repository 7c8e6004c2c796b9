import { cpSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cacheDirectory } from '../../src/common/user-cache.js';
import { indexedRouterOf } from '../../src/routing/open-router.js';
import { lookalikes, OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { command, names, openRouter } from '../support/product.js';

const request = { query: 'will it be rainy or sunny?', k: 5 };
const hasHnsw = await import('hnswlib-node').then(Boolean, () => false);
const fileIn = (directory, ending) =>
  join(
    directory,
    readdirSync(directory).find((name) => name.endsWith(ending)),
  );

it('embeds only what changed, and says what that was', async () => {
  const indexDir = folder();
  await openRouter({ skills: OFFICE, indexDir });
  const [, edited, ...kept] = OFFICE;
  const skills = [{ name: 'new_one' }, { ...edited, description: 'Other words.' }, ...kept];
  expect(indexedRouterOf(await openRouter({ skills, indexDir })).indexer.report).toMatchObject({
    added: ['new_one'],
    changed: [edited.name],
    removed: ['get_weather'],
    embedded: 2,
  });
});

it('never serves a removed skill or another skill’s vector', async () => {
  const indexDir = folder();
  await openRouter({ skills: OFFICE, indexDir });
  for (const skills of [OFFICE.toReversed(), OFFICE.slice(1), lookalikes(5)]) {
    const [saved, fresh] = [await openRouter({ skills, indexDir }), await openRouter({ skills })];
    expect(await saved.route(request)).toEqual(await fresh.route(request));
  }
});

it.for(['.vectors', '.hnsw'])('rebuilds a truncated %s file', async (ending, { skip }) => {
  skip(ending === '.hnsw' && !hasHnsw, 'the addon is not built');
  const indexDir = folder();
  const before = await (await openRouter({ skills: OFFICE, indexDir })).route(request);
  const whole = readFileSync(fileIn(indexDir, ending));
  truncateSync(fileIn(indexDir, ending), whole.length - 100);

  expect(await (await openRouter({ skills: OFFICE, indexDir })).route(request)).toEqual(before);
  expect(readFileSync(fileIn(indexDir, ending))).toHaveLength(whole.length);
});

it('rebuilds when the model in a folder is replaced', async () => {
  const [indexDir, model] = [folder(), folder()];
  const embeddedAfterCopying = async () => {
    cpSync(join(cacheDirectory('models'), 'Xenova/all-MiniLM-L6-v2'), model, { recursive: true });
    return indexedRouterOf(await openRouter({ skills: OFFICE, indexDir, model })).indexer.report.embedded;
  };
  expect([await embeddedAfterCopying(), await embeddedAfterCopying()]).toEqual([
    OFFICE.length,
    OFFICE.length,
  ]);
});

it('ranks what `allow` leaves of 2,000 tools exactly as a catalog of just those', async () => {
  const skills = lookalikes(2000);
  const few = skills.filter((_, at) => at % 101 === 0);
  const [large, small] = [await openRouter({ skills }), await openRouter({ skills: few })];
  for (const query of ['get rid of a bill', 'share the photo', 'nothing alike']) {
    const allow = few.map(({ name }) => name).reverse();
    expect(await large.route({ query, k: 20, allow })).toEqual(await small.route({ query, k: 20 }));
  }

  // A small change leaves the graph alone, and is found all the same.
  await large.update([...skills.slice(1), OFFICE[0]]);
  expect(names(await large.route(request))[0]).toBe('get_weather');
  expect(names(await large.route({ query: skills[0].name, k: 50 }))).not.toContain(skills[0].name);
});

it('routes where neither native addon could be built', async () => {
  const cwd = folder({
    'skills/tools.json': OFFICE,
    'no-addons.cjs': `const { dlopen } = process;
      process.dlopen = (module, file) => { if (/hnswlib|sqlite/.test(file)) throw new Error('not built'); dlopen(module, file); };`,
  });
  const env = { NODE_OPTIONS: '--require ./no-addons.cjs' };
  const result = JSON.parse((await command(['route', request.query, '--json'], { cwd, env })).stdout);
  expect([names(result)[0], result.degraded]).toEqual(['get_weather', undefined]);
  expect(readdirSync(join(cwd, 'index')).join()).not.toContain('.hnsw');
});
