import { cp, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { mapConcurrently } from '../../src/common/concurrency.js';
import { packagePath } from '../../src/common/package.js';
import { indexedRouterOf } from '../../src/routing/open-router.js';
import { inWords } from '../../src/search/terms.js';
import {
  type Bench,
  CLI,
  indexOf,
  MODEL_FOLDER,
  post,
  product,
  quantile,
  round,
  runNode,
  SCRATCH,
  startService,
  timed,
} from './measure.js';

const RUNS = 5;

/** Whole processes, beside a script that loads the encoder and embeds once. */
export async function startUp({ data }: Bench) {
  const catalog = join(data, 'mcp_20k/tools.jsonl');
  const [original, copy] = [await readFile(catalog, 'utf8'), join(SCRATCH, 'tools.jsonl')];
  await runNode(CLI, 'reindex', '--skills', catalog, '--index', indexOf('mcp_20k'));
  await cp(indexOf('mcp_20k'), join(SCRATCH, 'large'), { recursive: true });
  const [bundled, large] = [
    ['--skills', packagePath('skills'), '--index', 'small'],
    ['--skills', copy, '--index', 'large'],
  ];
  const query = 'will it rain in Oslo?';

  async function serveOnce(args: string[]): Promise<number> {
    const started = performance.now();
    const service = await startService(...args);
    await post(`${service.url}/route`, { query });
    const elapsed = performance.now() - started;
    await service.stop();
    return elapsed;
  }
  const jobs: Record<string, (run: number) => Promise<number>> = {
    'bare script': () => timed(() => runNode(resolve('scripts/bench/bare.mjs'), MODEL_FOLDER)),
    async 'reindex after one edit, 20,684'(run) {
      await writeFile(copy, original.replace(/"description": ?"/, `$&Edit ${run}. `));
      return timed(() => runNode(CLI, 'reindex', ...large));
    },
    'route command, bundled': () => timed(() => runNode(CLI, 'route', query, ...bundled)),
    'serve to first route, bundled': () => serveOnce(bundled),
    'route command, 20,684': () => timed(() => runNode(CLI, 'route', query, ...large)),
    'serve to first route, 20,684': () => serveOnce(large),
  };
  const times = Object.keys(jobs).map((): number[] => []);
  for (let run = 0; run <= RUNS; run++) {
    for (const [at, job] of Object.values(jobs).entries()) times[at].push(await job(run));
  }
  const medians = times.map((all) => quantile(all.slice(1), 0.5));
  return Object.fromEntries(
    Object.keys(jobs).map((name, at) => [
      name,
      { ms: round(medians[at]), '×bare': round(medians[at] / medians[0]) },
    ]),
  );
}

/** An index from nothing, beside one bare encoder on the same texts, and on one plain text a skill. */
export async function build({ data, encode }: Bench) {
  const router = await product.createRouter({ skills: [{ name: 'warm_up' }] });
  const ours = await timed(() => router.update(join(data, 'seal_tools/tools.jsonl')));
  const { documents } = indexedRouterOf(router).indexer.snapshot;
  await router.close();
  const same = documents.flatMap(({ passages }) =>
    passages.flatMap(({ text, heading }) => [text, heading ?? []].flat()),
  );
  const plain = documents.map(({ skill }) => `${inWords(skill.name)}: ${skill.description}`);
  const speedUp = async (texts: string[]) =>
    round((await timed(() => mapConcurrently(texts, 1, encode))) / ours);
  return {
    [documents.length]: {
      'texts a second': round((1000 * same.length) / ours),
      '×bare, same texts': await speedUp(same),
      '×bare, one text a skill': await speedUp(plain),
    },
  };
}

/** The service's resident memory over 100,000 requests, of which one in five is new. */
export async function memory({ data, requests }: Bench) {
  const service = await startService(
    '--skills',
    join(data, 'mcp_20k/tools.jsonl'),
    '--index',
    indexOf('mcp_20k'),
  );
  const table: Record<string, object> = {};
  for (let sent = 0; sent <= 100_000; sent += 20_000) {
    const numbers = Array.from({ length: sent && 20_000 }, (_, at) => Math.floor((sent + at) / 5));
    await mapConcurrently(numbers, 8, (number) =>
      post(`${service.url}/route`, { query: `${requests[number % requests.length]} ${number}` }),
    );
    const metrics = await (await fetch(`${service.url}/metrics`)).text();
    table[sent] = {
      MB: round(Number(metrics.match(/^skill_router_resident_memory_bytes (\d+)/m)?.[1]) / 1e6),
    };
  }
  await service.stop();
  return table;
}
