import { LRUCache } from 'lru-cache';
import { Catalog } from '../catalog/catalog.js';
import { readDefinition } from '../catalog/definition.js';
import { hashOf } from '../common/hash.js';
import type { Indexer } from './indexer.js';
import { Router } from './router.js';
import { ToolSelector } from './tool-selector.js';

export interface GivenTool {
  name: string;
  description?: unknown;
  parameters?: unknown;
}

interface Entry {
  indexer: Indexer;
  selector: Promise<ToolSelector>;
}

const LIMITS = { catalogs: 64, tools: 50_000 };

/** Catalogs that come with requests. Each is embedded once, with the models of `base`. */
export class GivenCatalogs {
  #latest: Indexer;
  readonly #entries = new LRUCache<string, Entry>({
    max: LIMITS.catalogs,
    maxSize: LIMITS.tools,
    dispose: ({ indexer }) => indexer.abandon(),
  });

  constructor(base: Indexer) {
    this.#latest = base;
  }

  /** Resolves when the tools can be routed. */
  selectorFor(tools: readonly GivenTool[]): Promise<ToolSelector> {
    const key = hashOf(JSON.stringify(tools));
    const entry = this.#entries.get(key) ?? this.#index(tools);
    this.#entries.set(key, entry, { size: Math.min(tools.length + 1, LIMITS.tools) });
    return entry.selector;
  }

  #index(tools: readonly GivenTool[]): Entry {
    // A client that changes one tool pays for that one.
    const indexer = this.#latest.sibling();
    const build = async () => {
      const entries = tools.map(({ name, description, parameters }, at) =>
        readDefinition({ name, description, parameters }, () => `tools[${at}]`),
      );
      await indexer.update({ catalog: new Catalog(entries) });
      this.#latest = indexer;
      return new ToolSelector(new Router(indexer));
    };
    return { indexer, selector: build() };
  }
}
