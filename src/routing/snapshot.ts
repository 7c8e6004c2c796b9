import { LRUCache } from 'lru-cache';
import type { Catalog } from '../catalog/catalog.js';
import { clip } from '../common/text.js';
import { RETRY_AFTER_MS } from '../embedding/model.js';
import type { SkillDocument } from '../search/document.js';
import { isEnglish } from '../search/language.js';
import type { ModelIndex, Vectors } from '../search/model-index.js';
import { Pool } from './pool.js';

interface Attempt {
  result: Promise<Vectors>;
  isPending: boolean;
  failedAt?: number;
}

/** A catalog's language is told from this many skills, evenly spread. */
const SAMPLE = 200;

function isMostlyEnglish({ skills }: Catalog): boolean {
  const size = Math.min(SAMPLE, skills.length);
  const sample = Array.from({ length: size }, (_, at) => skills[Math.floor((at * skills.length) / size)]);
  const foreign = sample.filter(({ name, description }) => !isEnglish(clip(description || name, 300)));
  return foreign.length < Math.max(1, size / 2);
}

/** One consistent view of the catalog and its indexes. A change makes a new one. */
export class Snapshot {
  readonly isEnglish: boolean;
  readonly #attempts = new Map<ModelIndex, Attempt>();
  readonly #narrowed: LRUCache<string, Pool>;
  #everything?: Pool;

  constructor(
    readonly catalog: Catalog,
    readonly documents: readonly SkillDocument[],
  ) {
    this.isEnglish = isMostlyEnglish(catalog);
    this.#narrowed = new LRUCache({
      max: 64,
      maxSize: 2 * documents.length + 10_000,
      sizeCalculation: (pool) => pool.documents.length + 1,
    });
  }

  pool(allow?: readonly string[]): Pool {
    const allowed = allow?.flatMap((name) => this.catalog.positionOf(name) ?? []);
    const positions = allowed && Uint32Array.from(new Set(allowed)).sort();
    if (!positions || positions.length === this.documents.length) {
      this.#everything ??= new Pool(this.documents);
      return this.#everything;
    }
    const key = positions.join();
    const pool = this.#narrowed.get(key) ?? new Pool(Array.from(positions, (at) => this.documents[at]));
    this.#narrowed.set(key, pool);
    return pool;
  }

  /** The latest attempt at this catalog's vectors in one model, if they have been asked for. */
  attemptAt(model: ModelIndex): Readonly<Attempt> | undefined {
    return this.#attempts.get(model);
  }

  /** This catalog's vectors in one model, which `build` makes when they are first asked for. */
  vectors(model: ModelIndex, build: () => Promise<Vectors>): Readonly<Attempt> {
    const earlier = this.#attempts.get(model);
    if (earlier && Date.now() - (earlier.failedAt ?? Number.POSITIVE_INFINITY) < RETRY_AFTER_MS)
      return earlier;

    const attempt: Attempt = { result: build(), isPending: true };
    attempt.result.then(
      () => Object.assign(attempt, { isPending: false }),
      () => Object.assign(attempt, { isPending: false, failedAt: Date.now() }),
    );
    this.#attempts.set(model, attempt);
    return attempt;
  }
}
