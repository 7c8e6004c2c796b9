import { messageOf, SkillRouterError } from '../common/errors.js';
import type { Embedder, LoadOptions } from './embedder.js';
import { hubModel, PUBLISHED_ENGLISH_MODEL } from './hub-model.js';
import { openLocalEmbedder } from './local-embedder.js';
import { ENGLISH_MODEL } from './own-models.js';
import { type EmbeddingEndpoint, openRemoteEmbedder } from './remote-embedder.js';

/**
 * A hub name, a folder, an endpoint, or an embedder of your own (which you close yourself).
 * @example
 * const model: ModelSource = 'Xenova/all-MiniLM-L6-v2';
 */
export type ModelSource = string | EmbeddingEndpoint | Embedder;

export { ENGLISH_MODEL, MULTILINGUAL_MODEL } from './own-models.js';

/** Any other `model` is taken to serve every language. */
export const ENGLISH_ONLY = [ENGLISH_MODEL, PUBLISHED_ENGLISH_MODEL];

/** How long a model that could not be had is left alone before it is tried again. */
export const RETRY_AFTER_MS = 30_000;

/** A hub model's name is the same at every revision. */
export function nameOf(source: ModelSource): string {
  if (typeof source === 'string') return hubModel(source)?.name ?? source;
  return 'id' in source ? source.id : source.model;
}

const rootOf = (error: unknown): unknown =>
  error instanceof Error && error.cause ? rootOf(error.cause) : error;

/** An embedding model that is opened on first use. After a failure, the next use tries again. */
export class Model {
  readonly name: string;
  /** Whether its latest use failed. */
  isFailing = false;
  readonly #closing = new AbortController();
  #opened?: Promise<Embedder>;
  #probedAt = 0;

  constructor(
    readonly source: ModelSource,
    readonly onProgress?: LoadOptions['onProgress'],
  ) {
    this.name = nameOf(source);
  }

  open(): Promise<Embedder> {
    this.#opened ??= this.#open().catch((error: unknown) => {
      this.#opened = undefined;
      this.isFailing = true;
      const cause = error instanceof Error && error.cause ? ` (${messageOf(rootOf(error))})` : '';
      const message = `The model ${this.name} could not be loaded: ${messageOf(error)}${cause}`;
      throw new SkillRouterError('model_unavailable', message, { cause: error });
    });
    return this.#opened;
  }

  /** Finds out, in the background and not too often, whether a failing model works again. */
  probe(): void {
    if (Date.now() - this.#probedAt < RETRY_AFTER_MS) return;
    this.#probedAt = Date.now();
    this.open()
      .then((embedder) => embedder.embedRequest(['probe']))
      .catch(() => undefined);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    const embedder = await this.#opened?.catch(() => undefined);
    await embedder?.close();
  }

  async #open(): Promise<Embedder> {
    const options = { onProgress: this.onProgress, signal: this.#closing.signal };
    options.signal.throwIfAborted();
    const { source } = this;
    if (typeof source === 'string') {
      const embedder = this.#watched(await openLocalEmbedder(source, options));
      // Its thread is still loading it. An empty job shows how that went, before any request does.
      embedder.embedTexts([]).catch(() => undefined);
      return embedder;
    }
    if ('id' in source) return { ...this.#watched(source), async close() {} };
    const embedder = await openRemoteEmbedder(source, options);
    this.isFailing = false;
    return this.#watched(embedder);
  }

  #watched(embedder: Embedder): Embedder {
    const noting = async <T>(work: Promise<T>): Promise<T> => {
      try {
        const result = await work;
        this.isFailing = false;
        return result;
      } catch (error) {
        this.isFailing = true;
        throw error;
      }
    };
    return {
      id: embedder.id,
      batchSize: embedder.batchSize,
      embedRequest: (parts) => noting(embedder.embedRequest(parts)),
      embedTexts: (texts) => noting(embedder.embedTexts(texts)),
      close: () => embedder.close(),
    };
  }
}
