import { dot } from '../embedding/vector-math.js';
import type { Passage } from './document.js';
import { topPositions } from './top.js';
import type { VectorIndex } from './vector-index.js';

/** With less than this share of the graph in play, most of what it returns would be thrown away. */
const MIN_GRAPH_SHARE = 0.25;

/** Nearest-neighbour search among some skills, known by position, in an index that may hold many more. */
export class VectorSearch {
  /** For each skill, the vectors of its passages, in their order. */
  readonly vectors: Float32Array[][];
  readonly #owners = new Map<number, number[]>();
  readonly #rowsOutsideGraph: number[];
  readonly #graphShare: number;

  constructor(
    private readonly index: VectorIndex,
    readonly passages: readonly (readonly Passage[])[],
  ) {
    this.vectors = passages.map((own, position) =>
      own.map(({ key }) => {
        const row = index.rowOf(key);
        if (!this.#owners.get(row)?.push(position)) this.#owners.set(row, [position]);
        return index.vectors[row];
      }),
    );
    const graphSize = index.graph?.size ?? 0;
    this.#rowsOutsideGraph = [...this.#owners.keys()].filter((row) => row >= graphSize);
    this.#graphShare = graphSize && (this.#owners.size - this.#rowsOutsideGraph.length) / graphSize;
  }

  /** The positions of the skills that own the `count` passages nearest to `query`, nearest first. */
  nearest(query: Float32Array, count: number): number[] {
    const rows = this.#rowsFromGraph(query, count) ?? [...this.#owners.keys()];
    const similarities = rows.map((row) => dot(query, this.index.vectors[row]));
    const best = topPositions(similarities, count, Number.NEGATIVE_INFINITY);
    return [...new Set(best.flatMap((at) => this.#owners.get(rows[at]) ?? []))];
  }

  /** Rows that include the nearest, or nothing where a scan must find them. */
  #rowsFromGraph(query: Float32Array, count: number): number[] | undefined {
    if (!this.index.graph || this.#graphShare < MIN_GRAPH_SHARE || this.#owners.size <= count)
      return undefined;
    const asked = this.#graphShare === 1 ? count : Math.ceil((2 * count) / this.#graphShare);
    const found = this.index.graph.nearest(query, asked).filter((row) => this.#owners.has(row));
    return found.length < count ? undefined : [...found.slice(0, count), ...this.#rowsOutsideGraph];
  }
}
