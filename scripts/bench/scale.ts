import { join } from 'node:path';
import { Catalog } from '../../src/catalog/catalog.js';
import { loadSkills } from '../../src/catalog/load.js';
import type { Skill } from '../../src/catalog/skill.js';
import { mapConcurrently } from '../../src/common/concurrency.js';
import type { Embedder } from '../../src/embedding/embedder.js';
import { dot, meanDirection } from '../../src/embedding/vector-math.js';
import { mean, recall } from '../../src/quality/scoring.js';
import { createRouter } from '../../src/routing/create-router.js';
import { IndexedRouter } from '../../src/routing/indexed-router.js';
import { indexedRouterOf } from '../../src/routing/open-router.js';
import { topPositions } from '../../src/search/top.js';
import { type Bench, indexOf, race, round, timed } from './measure.js';
import { pick, seeded } from './random.js';
import { percent } from './sets.js';

const NEAREST = 35;

const openLarge = (data: string) =>
  createRouter({ skills: join(data, 'mcp_20k/tools.jsonl'), indexDir: indexOf('mcp_20k') }).then(
    indexedRouterOf,
  );

/** How much of an exact search HNSW finds, as built and after rounds of edits and deletions. */
export async function hnswRecall({ data, requests, encode }: Bench) {
  const original = await openLarge(data);
  const router = new IndexedRouter(original.indexer.sibling());
  const queries = await mapConcurrently(requests.slice(0, 300), 1, encode);
  const random = seeded(3);
  const table: Record<string, object> = {};
  let skills: Skill[] = [...original.catalog.skills];
  for (let edits = 0; edits <= 4; edits++) {
    await router.indexer.update({ catalog: new Catalog(await loadSkills(skills)) });
    const { snapshot } = router.indexer;
    const search = snapshot.pool().searchIn((await router.indexer.vectors(snapshot, true)).index);
    const outcomes = queries.map((query) => ({
      expected: topPositions(
        Float32Array.from(skills, (_, at) => dot(query, search.vectorsOf(at).gist)),
        NEAREST,
        -1,
      ).map(String),
      offered: search.nearest(query, NEAREST).map(String),
    }));
    table[`${edits} rounds of 1% edited and 1% deleted`] = {
      skills: skills.length,
      found: percent(mean(outcomes.map((outcome) => recall(outcome)))),
    };
    skills = skills
      .filter(() => random() > 0.01)
      .map((skill) => (random() > 0.01 ? skill : { ...skill, description: `Now: ${skill.description}` }));
  }
  await original.close();
  return table;
}

/** Everything but the encoder, up to 100,000 skills. Copies of real tools get blends of real vectors. */
export async function growth({ data, requests }: Bench) {
  const original = await openLarge(data);
  const { vectors } = (await original.indexer.vectors(original.indexer.snapshot, true)).index;
  await original.close();
  const random = seeded(5);
  const blend = () => meanDirection([pick(vectors, random), pick(vectors, random)]);
  const model: Embedder = {
    id: 'blends',
    batchSize: 256,
    async embedTexts({ length }) {
      // The texts of a batch, and then their headings.
      const half = Array.from({ length: length / 2 }, blend);
      return [...half, ...half];
    },
    embedRequest: async (parts) => ({ whole: blend(), parts: parts.map(blend) }),
    async close() {},
  };
  const table: Record<string, object> = {};
  // None is let go, so that each one's memory adds to that of those before.
  const kept: IndexedRouter[] = [];
  for (const size of [25_000, 50_000, 100_000]) {
    const real = original.catalog.skills;
    const skills = Array.from({ length: size }, (_, at) => ({
      ...real[at % real.length],
      name: `${real[at % real.length].name}_${at}`,
    }));
    const before = process.memoryUsage.rss();
    const router = await createRouter({ skills: [], model });
    const buildMs = await timed(() => router.update(skills));
    const [times] = await race(requests.slice(0, 400), [(query) => router.route({ query })]);
    table[size] = {
      'index s': round(buildMs / 1000),
      'route ms': round(mean(times.slice(100))),
      'MB more': round((process.memoryUsage.rss() - before) / 1e6),
    };
    kept.push(indexedRouterOf(router));
  }
  return table;
}
