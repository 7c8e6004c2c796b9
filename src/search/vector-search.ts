import { dot, meanDirection } from '../embedding/vector-math.js';
import type { Passage, SkillDocument } from './document.js';
import { topPositions } from './top.js';
import type { VectorIndex } from './vector-index.js';

export interface SkillVectors {
  /** The summary's, then the examples'. */
  passages: Float32Array[];
  exclusions: Float32Array[];
  /** One vector for the skill: its summary, drawn toward its examples. */
  gist: Float32Array;
}

/** With less than this share of the graph in play, most of what it returns would be thrown away. */
const MIN_GRAPH_SHARE = 0.25;
/** A skill with examples takes several of the nearest rows, so up to this many times more are fetched. */
const MAX_ROWS_PER_SKILL = 3;

/** Nearest-neighbour search among some skills, known by position, in an index that may hold many more. */
export class VectorSearch {
  readonly #owners = new Map<number, number[]>();
  readonly #rowsOutsideGraph: number[];
  readonly #graphShare: number;
  readonly #vectors: SkillVectors[];

  constructor(
    private readonly index: VectorIndex,
    private readonly documents: readonly SkillDocument[],
  ) {
    documents.forEach(({ passages }, position) => {
      for (const { kind, key } of passages) {
        const row = index.rowOf(key);
        if (row < 0 || kind === 'exclusion') continue;
        if (!this.#owners.get(row)?.push(position)) this.#owners.set(row, [position]);
      }
    });
    const graphSize = index.graph?.size ?? 0;
    this.#rowsOutsideGraph = [...this.#owners.keys()].filter((row) => row >= graphSize);
    this.#graphShare = graphSize && (this.#owners.size - this.#rowsOutsideGraph.length) / graphSize;
    this.#vectors = new Array(documents.length);
  }

  /** Those of a skill's passages that this model reads. */
  passagesOf(position: number): (Passage & { vector: Float32Array })[] {
    return this.documents[position].passages
      .map((passage) => ({ ...passage, vector: this.index.vectors[this.index.rowOf(passage.key)] }))
      .filter(({ vector }) => vector);
  }

  vectorsOf(position: number): SkillVectors {
    this.#vectors[position] ??= this.#describe(position);
    return this.#vectors[position];
  }

  /** The positions of up to `count` skills that own the passages nearest to `query`, nearest first. */
  nearest(query: Float32Array, count: number): number[] {
    const rowsPerSkill = Math.max(1, Math.min(MAX_ROWS_PER_SKILL, this.#owners.size / this.documents.length));
    const wanted = Math.round(count * rowsPerSkill);
    const found = this.#rowsFromGraph(query, wanted);
    const isComplete = found && this.#rowsOutsideGraph.length === 0;
    const rows = isComplete
      ? found
      : this.#scan(query, found ? [...found, ...this.#rowsOutsideGraph] : [...this.#owners.keys()], wanted);
    const positions = new Set<number>();
    for (const row of rows) for (const position of this.#owners.get(row) ?? []) positions.add(position);
    return [...positions].slice(0, count);
  }

  #scan(query: Float32Array, rows: number[], count: number): number[] {
    const similarities = new Float32Array(rows.length).map((_, at) =>
      dot(query, this.index.vectors[rows[at]]),
    );
    return topPositions(similarities, count, Number.NEGATIVE_INFINITY).map((at) => rows[at]);
  }

  #describe(position: number): SkillVectors {
    const own = this.passagesOf(position);
    const ofKind = (kind: Passage['kind']) =>
      own.filter((passage) => passage.kind === kind).map(({ vector }) => vector);
    const [[summary], examples] = [ofKind('summary'), ofKind('example')];
    // The summary counts as several examples, and as more of them the more there are.
    const summaries = new Array<Float32Array>(Math.ceil(Math.sqrt(examples.length))).fill(summary);
    const gist = examples.length > 0 ? meanDirection([...summaries, ...examples]) : summary;
    return {
      passages: [summary, ...examples],
      exclusions: ofKind('exclusion'),
      gist,
    };
  }

  /** The graph's nearest rows, or nothing where a scan must find them. */
  #rowsFromGraph(query: Float32Array, count: number): number[] | undefined {
    if (!this.index.graph || this.#graphShare < MIN_GRAPH_SHARE || this.#owners.size <= count)
      return undefined;
    const asked = this.#graphShare === 1 ? count : Math.ceil((2 * count) / this.#graphShare);
    const found = this.index.graph.nearest(query, asked).filter((row) => this.#owners.has(row));
    return found.length < count ? undefined : found.slice(0, count);
  }
}
