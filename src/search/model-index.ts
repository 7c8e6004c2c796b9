import { memoByObject } from '../common/memo.js';
import { Queue } from '../common/queue.js';
import type { Embedder, LoadOptions } from '../embedding/embedder.js';
import type { Model } from '../embedding/model.js';
import type { Passage, SkillDocument } from './document.js';
import { isEnglish } from './language.js';
import { VectorIndex } from './vector-index.js';
import { VectorStore } from './vector-store.js';

export interface Vectors {
  model: string;
  embedder: Embedder;
  index: VectorIndex;
}

/** Embedding this few texts is quicker than looking for them on disk. */
const FEW_TEXTS = 16;

const isForeign = memoByObject(({ text }: Passage) => !isEnglish(text));

/** Keeps one model's vector index, in memory and on disk, up with a changing catalog. */
export class ModelIndex {
  #latest = new VectorIndex();
  #saved?: VectorIndex;
  #store?: VectorStore;
  readonly #work = new Queue();
  /** How many texts have been embedded. */
  embedded = 0;
  /** Whether it has covered a catalog yet. */
  isReady = false;

  constructor(
    readonly model: Model,
    private readonly options: LoadOptions & { directory?: string; englishOnly: boolean },
  ) {}

  /** Starts loading the model, if a saved index shows that it was needed last time. */
  async preload(): Promise<void> {
    const { directory } = this.options;
    if (directory && new VectorStore(directory, this.model.name).exists)
      await this.model.open().catch(() => undefined);
  }

  cover(documents: readonly SkillDocument[]): Promise<Vectors> {
    const { directory } = this.options;
    return this.#work.run(async () => {
      const embedder = await this.model.open();
      if (directory) this.#store ??= new VectorStore(directory, embedder.id);
      const isFirst = !this.isReady || this.#latest.keys.length === 0;
      if (isFirst) this.#saved = await this.#store?.load();
      const passages = documents
        .flatMap((document) => document.passages)
        .filter((passage) => this.#reads(passage));

      let base = this.#latest;
      const lacking = base.lacking(passages).length;
      if (isFirst || lacking > FEW_TEXTS) {
        if (!isFirst) this.#saved = await this.#store?.load();
        if (this.#saved && this.#saved.lacking(passages).length < lacking) base = this.#saved;
      }
      const index = await base.covering(passages, embedder, this.options);
      this.embedded += base.lacking(passages).length;
      this.#latest = index;
      this.isReady = true;
      return { model: this.model.name, embedder, index };
    });
  }

  save(): Promise<void> {
    return this.#work.run(async () => {
      const index = this.#latest;
      if (index === this.#saved || index.keys.length === 0) return;
      await this.#store?.save(index);
      this.#saved = index;
    });
  }

  /** An index of another catalog, which starts from this one's vectors. */
  branch(options: LoadOptions & { directory?: string }): ModelIndex {
    const branch = new ModelIndex(this.model, { ...options, englishOnly: this.options.englishOnly });
    branch.#latest = this.#latest;
    return branch;
  }

  async close(): Promise<void> {
    await this.model.close();
    await this.#work.idle();
  }

  #reads(passage: Passage): boolean {
    const { kind, key } = passage;
    if (!this.options.englishOnly || kind === 'summary') return true;
    // What has a vector was judged before. Judging a large catalog's examples again would take seconds.
    if (this.#latest.rowOf(key) >= 0 || (this.#saved?.rowOf(key) ?? -1) >= 0) return true;
    return !isForeign(passage);
  }
}
