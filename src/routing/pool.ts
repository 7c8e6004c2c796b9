import type { SkillDocument } from '../search/document.js';
import { KeywordIndex } from '../search/keyword-index.js';
import type { VectorIndex } from '../search/vector-index.js';
import { VectorSearch } from '../search/vector-search.js';

/**
 * The skills that a request may choose among: the catalog, or what `allow` leaves of it. Each pool has word
 * statistics of its own, so it ranks exactly as a catalog of just those skills would.
 */
export class Pool {
  readonly keywords: KeywordIndex;
  readonly #searches = new WeakMap<VectorIndex, VectorSearch>();

  constructor(readonly documents: readonly SkillDocument[]) {
    this.keywords = new KeywordIndex(documents);
  }

  searchIn(index: VectorIndex): VectorSearch {
    const passages = () => this.documents.map((document) => document.passages);
    const search = this.#searches.get(index) ?? new VectorSearch(index, passages());
    this.#searches.set(index, search);
    return search;
  }
}
