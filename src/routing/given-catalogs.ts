import { LRUCache } from 'lru-cache';
import { Catalog } from '../catalog/catalog.js';
import { readDefinition } from '../catalog/definition.js';
import { hashOf } from '../common/hash.js';
import type { Expansions } from '../search/expansions.js';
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
  /** Those that it was indexed with. */
  expansions: Expansions;
}

const examplesFor = ({ skills }: Catalog, expansions: Expansions, caller?: string) =>
  new Map(skills.map((skill) => [skill.name, expansions.of(skill, caller)]));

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

  /** Resolves when the tools can be routed. `caller` is whoever sent them to the proxy. */
  selectorFor(tools: readonly GivenTool[], expansions: Expansions, caller?: string): Promise<ToolSelector> {
    const key = hashOf(JSON.stringify([caller, tools]));
    const entry = this.#entries.get(key) ?? this.#index(tools, expansions, caller);
    if (entry.expansions !== expansions) {
      entry.expansions = expansions;
      // The selector stays, and with it what each conversation has been offered.
      entry.selector = entry.selector.then(async (selector) => {
        await entry.indexer.update({ examples: examplesFor(selector.router.catalog, expansions, caller) });
        return selector;
      });
    }
    this.#entries.set(key, entry, { size: Math.min(tools.length + 1, LIMITS.tools) });
    return entry.selector;
  }

  #index(tools: readonly GivenTool[], expansions: Expansions, caller?: string): Entry {
    // A client that changes one tool pays for that one.
    const indexer = this.#latest.sibling();
    const build = async () => {
      const entries = tools.map(({ name, description, parameters }, at) =>
        readDefinition({ name, description, parameters }, () => `tools[${at}]`),
      );
      const catalog = new Catalog(entries);
      await indexer.update({ catalog, examples: examplesFor(catalog, expansions, caller) });
      this.#latest = indexer;
      return new ToolSelector(new Router(indexer));
    };
    return { indexer, selector: build(), expansions };
  }
}
