import type { Catalog } from '../catalog/catalog.js';
import { SkillRouterError } from '../common/errors.js';
import { hidden } from '../common/hidden.js';
import { mistypedOptions } from '../common/mistyped.js';
import { IndexedRouter, warnerOf } from './indexed-router.js';
import { Indexer } from './indexer.js';
import type { IndexOptions, Router, RouterOptions } from './router.js';

export const INDEX_OPTIONS: Record<keyof IndexOptions, boolean> = {
  indexDir: true,
  examplesFile: true,
  model: true,
  multilingualModel: true,
  waitForModel: true,
  onProgress: true,
  onWarning: true,
};
const OPTIONS = [...Object.keys(INDEX_OPTIONS), 'skills', 'examples', 'always'];
const AGENT_ONLY = ['mcp', 'overrides', 'permissions'];

const inner = hidden<Router, IndexedRouter>('router');

/** For this package's own commands and benchmarks. */
export const indexedRouterOf = inner.of;

export function publicRouter(router: IndexedRouter): Router {
  return inner.attach(router, {
    get catalog() {
      return router.catalog;
    },
    route: (request) => router.route(request),
    update: (skills, examples) => router.update(skills, examples),
    close: () => router.close(),
  });
}

/** Loads and embeds the skills. */
export async function createRouter({ skills, examples, ...options }: RouterOptions): Promise<Router> {
  const ignored = [
    ...mistypedOptions('createRouter', options, OPTIONS),
    ...AGENT_ONLY.filter((key) => key in options).map(
      (key) => `createRouter has no option "${key}", so it was ignored. createAgent has it.`,
    ),
  ];
  for (const message of ignored) warnerOf(options)(message);
  if (skills === undefined) throw new SkillRouterError('invalid_config', 'createRouter needs "skills".');
  return publicRouter(await start(options, (router) => router.update(skills, examples)));
}

export function openRouter(
  load: () => Promise<Catalog>,
  { examples, ...options }: Omit<RouterOptions, 'skills'>,
): Promise<IndexedRouter> {
  return start(options, async ({ indexer }) => indexer.reload({ catalog: await load(), lessons: examples }));
}

async function start(
  options: Omit<RouterOptions, 'skills'>,
  fill: (router: IndexedRouter) => Promise<unknown>,
): Promise<IndexedRouter> {
  const router = new IndexedRouter(new Indexer(options), options.always);
  try {
    await router.indexer.preload();
    await fill(router);
    return router;
  } catch (error) {
    await router.close();
    throw error;
  }
}
