import { mapConcurrently } from '../common/concurrency.js';
import type { Embedder, LoadOptions } from '../embedding/embedder.js';
import { meanDirection } from '../embedding/vector-math.js';
import type { Passage } from './document.js';
import { Graph } from './graph.js';

/** The graph is rebuilt when rows added or dropped since exceed this share of it. */
const MAX_DRIFT = 0.05;
/** Enough batches under way to keep every worker busy. */
const CONCURRENT_BATCHES = 12;

/**
 * One model's vectors, filed by the hash of their text, so that a vector can never be taken for another text's.
 * The graph covers the first rows; those added since are scanned. An instance never changes.
 */
export class VectorIndex {
  readonly #rows: Map<string, number>;

  constructor(
    readonly keys: readonly string[] = [],
    readonly vectors: readonly Float32Array[] = [],
    readonly graph?: Graph,
  ) {
    this.#rows = new Map(keys.map((key, row) => [key, row]));
  }

  rowOf(key: string): number {
    return this.#rows.get(key) ?? -1;
  }

  lacking(passages: readonly Passage[]): Passage[] {
    const missing = passages.filter(({ key }) => !this.#rows.has(key));
    return [...new Map(missing.map((passage) => [passage.key, passage])).values()];
  }

  /** An index that covers `passages`, embedding only those that this one lacks. It may be this one. */
  async covering(
    passages: readonly Passage[],
    embedder: Embedder,
    options: LoadOptions,
  ): Promise<VectorIndex> {
    const missing = this.lacking(passages);
    const keys = [...this.keys, ...missing.map(({ key }) => key)];
    const vectors = [...this.vectors, ...(await embedAll(missing, embedder, options))];

    const wanted = new Set(passages.map(({ key }) => key));
    const graphSize = this.graph?.size ?? 0;
    const drift = keys.length - graphSize + (keys.length - wanted.size);
    if (drift <= graphSize * MAX_DRIFT)
      return missing.length > 0 ? new VectorIndex(keys, vectors, this.graph) : this;

    const keptVectors = vectors.filter((_, row) => wanted.has(keys[row]));
    const graph = await Graph.build(keptVectors, options.signal);
    if (!graph && missing.length === 0 && keys.length === wanted.size) return this;
    const keptKeys = keys.filter((key) => wanted.has(key));
    return new VectorIndex(keptKeys, keptVectors, graph);
  }
}

async function embedBatch(passages: Passage[], embedder: Embedder): Promise<Float32Array[]> {
  const headings = passages.flatMap(({ heading }) => heading ?? []);
  const vectors = await embedder.embedTexts([...passages.map(({ text }) => text), ...headings]);
  let nextHeading = passages.length;
  // A heading weighs half as much as its text.
  return passages.map(({ heading }, at) =>
    heading === undefined ? vectors[at] : meanDirection([vectors[at], vectors[at], vectors[nextHeading++]]),
  );
}

async function embedAll(passages: Passage[], embedder: Embedder, { onProgress, signal }: LoadOptions) {
  const { batchSize } = embedder;
  const batches = Array.from({ length: Math.ceil(passages.length / batchSize) }, (_, at) =>
    passages.slice(at * batchSize, (at + 1) * batchSize),
  );
  let done = 0;
  const embedded = await mapConcurrently(batches, CONCURRENT_BATCHES, async (batch) => {
    signal.throwIfAborted();
    const vectors = await embedBatch(batch, embedder);
    done += batch.length;
    onProgress?.({ task: 'Embedding skills', unit: 'texts', done, total: passages.length });
    return vectors;
  });
  return embedded.flat();
}
