import type { Embedder, LoadOptions } from '../embedding/embedder.js';
import type { Model } from '../embedding/model.js';
import type { Passage } from './document.js';
import { VectorIndex } from './vector-index.js';
import { VectorStore } from './vector-store.js';

/** Embedding this few texts is quicker than looking for them on disk. */
const FEW_TEXTS = 16;

/** Keeps one model's vector index, in memory and on disk, up with a changing catalog. */
export class ModelIndex {
  #latest = new VectorIndex();
  #saved?: VectorIndex;
  #store?: VectorStore;
  /** How many texts have been embedded. */
  embedded = 0;

  constructor(
    readonly model: Model,
    private readonly options: LoadOptions & { directory?: string },
  ) {}

  async cover(passages: readonly Passage[]): Promise<{ embedder: Embedder; index: VectorIndex }> {
    const embedder = await this.model.open();
    if (this.options.directory) this.#store ??= new VectorStore(this.options.directory, embedder.id);

    let base = this.#latest;
    const lacking = base.lacking(passages).length;
    if (base.keys.length === 0 || lacking > FEW_TEXTS) {
      this.#saved = await this.#store?.load();
      if (this.#saved && this.#saved.lacking(passages).length < lacking) base = this.#saved;
    }
    const index = await base.covering(passages, embedder, this.options);
    this.embedded += base.lacking(passages).length;
    this.#latest = index;
    return { embedder, index };
  }

  async save(): Promise<void> {
    const index = this.#latest;
    if (index === this.#saved || index.keys.length === 0) return;
    await this.#store?.save(index);
    this.#saved = index;
  }
}
