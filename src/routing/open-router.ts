import type { Catalog } from '../catalog/catalog.js';
import { hidden } from '../common/hidden.js';
import { IndexedRouter } from './indexed-router.js';
import { Indexer } from './indexer.js';
import type { Router, RouterOptions } from './router.js';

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

export function openRouter(
  load: () => Promise<Catalog>,
  { examples, ...options }: Omit<RouterOptions, 'skills'>,
): Promise<IndexedRouter> {
  return startRouter(options, async ({ indexer }) =>
    indexer.reload({ catalog: await load(), lessons: examples }),
  );
}

export async function startRouter(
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
