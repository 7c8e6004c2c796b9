import { randomUUID } from 'node:crypto';
import { memoByObject } from '../common/memo.js';
import type { ModelSource } from '../embedding/model.js';
import { IndexedRouter } from '../routing/indexed-router.js';
import { Indexer } from '../routing/indexer.js';
import type { IndexOptions } from '../routing/router.js';

const open = new Map<string, { router: IndexedRouter; users: number }>();
const idOf = memoByObject((_: object) => randomUUID());
const keyOf = (source?: ModelSource) =>
  typeof source === 'object' && 'id' in source ? idOf(source) : source;

/** A router with no skills, whose models all adapters with the same settings share. The last to release it closes it. */
export function sharedModels({ model, multilingualModel, waitForModel, onProgress }: IndexOptions) {
  const key = JSON.stringify([keyOf(model), keyOf(multilingualModel), waitForModel]);
  const shared = open.getOrInsertComputed(key, () => ({
    router: new IndexedRouter(new Indexer({ model, multilingualModel, waitForModel, onProgress })),
    users: 0,
  }));
  shared.users++;
  return {
    router: shared.router,
    async release(): Promise<void> {
      if (--shared.users > 0) return;
      open.delete(key);
      await shared.router.close();
    },
  };
}
