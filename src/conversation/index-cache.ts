import { LRUCache } from 'lru-cache';
import type { Catalog } from '../catalog/catalog.js';
import { hashOf } from '../common/hash.js';
import { IndexedRouter } from '../routing/indexed-router.js';
import type { Indexer, LessonsBySkill, SiblingOptions } from '../routing/indexer.js';

/** What to index, and the text that tells it from any other such list. */
export interface Wanted {
  caller: string;
  identity: string;
  toolCount: number;
  options?: SiblingOptions;
  read(): { catalog: Catalog; lessons: LessonsBySkill };
}

interface Entry {
  caller: string;
  bytes: number;
  indexer: Indexer;
  router: Promise<IndexedRouter>;
  isReady: boolean;
}

const MB = 2 ** 20;
const LIMITS = { total: 512 * MB, caller: 64 * MB };
/** About what an index takes besides its definitions: vectors, the graph, word lists and recent rankings. */
const BYTES = { list: MB / 4, tool: 8192 };

/** The indexes of lists that come with requests. Each is embedded once, with the models of `base`. */
export class IndexCache {
  readonly #entries = new LRUCache<string, Entry>({
    maxSize: LIMITS.total,
    sizeCalculation: ({ bytes }) => bytes,
    // One that is ready may be in use, and is left to the garbage collector.
    dispose: ({ indexer, isReady }) => void (isReady || indexer.abandon()),
  });

  constructor(private readonly base: Indexer) {}

  routerFor(wanted: Wanted): Promise<IndexedRouter> {
    const key = hashOf(JSON.stringify(wanted.caller) + wanted.identity);
    return (this.#entries.get(key) ?? this.#add(key, wanted)).router;
  }

  #add(key: string, { caller, identity, toolCount, options, read }: Wanted): Entry {
    const own = [...this.#entries.entries()].filter(([, entry]) => entry.caller === caller);
    // A client that changes one tool pays for that one. No caller starts from another's vectors.
    const indexer = (own.find(([, { isReady }]) => isReady)?.[1].indexer ?? this.base).sibling(options);
    const build = async () => {
      await indexer.update(read());
      entry.isReady = true;
      return new IndexedRouter(indexer);
    };
    const bytes = Math.min(BYTES.list + toolCount * BYTES.tool + 2 * identity.length, LIMITS.caller);
    const entry: Entry = { caller, bytes, indexer, router: build(), isReady: false };

    // A caller makes room among its own lists first, so that it cannot crowd out the others.
    let held = bytes;
    for (const [oldKey, old] of own) {
      held += old.bytes;
      if (held > LIMITS.caller) this.#entries.delete(oldKey);
    }
    this.#entries.set(key, entry);
    return entry;
  }
}
