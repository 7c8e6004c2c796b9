import { messageOf, SkillRouterError } from '../common/errors.js';
import type { Embedder, LoadOptions } from './embedder.js';
import { openLocalEmbedder } from './local-embedder.js';
import { type EmbeddingEndpoint, openRemoteEmbedder } from './remote-embedder.js';

/** A hub name, a folder, an endpoint, or an embedder of your own (which you close yourself). */
export type ModelSource = string | EmbeddingEndpoint | Embedder;

export const ENGLISH_MODEL = 'Xenova/all-MiniLM-L6-v2';
export const MULTILINGUAL_MODEL = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';

/** An embedding model that is opened on first use. After a failure, the next use tries again. */
export class Model {
  readonly name: string;
  readonly #closing = new AbortController();
  #opened?: Promise<Embedder>;

  constructor(
    readonly source: ModelSource,
    readonly onProgress?: LoadOptions['onProgress'],
  ) {
    this.name = typeof source === 'string' ? source : 'id' in source ? source.id : source.model;
  }

  open(): Promise<Embedder> {
    this.#opened ??= this.#open().catch((error: unknown) => {
      this.#opened = undefined;
      const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
      const message = `The model ${this.name} could not be loaded: ${messageOf(error)}${cause}`;
      throw new SkillRouterError('model_unavailable', message, { cause: error });
    });
    return this.#opened;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    const embedder = await this.#opened?.catch(() => undefined);
    if (embedder !== this.source) await embedder?.close();
  }

  async #open(): Promise<Embedder> {
    const options = { onProgress: this.onProgress, signal: this.#closing.signal };
    options.signal.throwIfAborted();
    if (typeof this.source === 'string') return openLocalEmbedder(this.source, options);
    return 'id' in this.source ? this.source : openRemoteEmbedder(this.source, options);
  }
}
