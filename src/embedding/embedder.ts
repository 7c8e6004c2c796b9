/**
 * Unit vectors for a request: for all of it, for each of its parts, and for its main words in their context.
 * @example
 * const ofOnePart = (vector: Float32Array): RequestEmbedding => ({ whole: vector, parts: [vector] });
 */
export interface RequestEmbedding {
  whole: Float32Array;
  parts: Float32Array[];
  /** Only where the model shows its token vectors. */
  words?: Float32Array[];
}

/**
 * An embedding model of your own.
 * @example
 * const routerOn = (model: Embedder) => createRouter({ skills: 'skills', model });
 */
export interface Embedder {
  /** Changes whenever the vectors would, so that one model's index is never served to another. */
  readonly id: string;
  /** How many texts one `embedTexts` call should carry. */
  readonly batchSize: number;
  /** Someone is waiting for this, so it goes ahead of `embedTexts`. */
  embedRequest(parts: readonly string[]): Promise<RequestEmbedding>;
  /** A unit vector for each text, in order. */
  embedTexts(texts: readonly string[]): Promise<Float32Array[]>;
  close(): Promise<void>;
}

/**
 * How far a download or the embedding of a catalog has got.
 * @example
 * const onProgress = ({ task, done, total }: Progress) => console.error(`${task}: ${done} of ${total}`);
 */
export interface Progress {
  task: string;
  unit: 'bytes' | 'texts';
  done: number;
  total: number;
}

export interface LoadOptions {
  onProgress?: (progress: Progress) => void;
  signal: AbortSignal;
}
