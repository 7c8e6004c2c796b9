import { FIELDS, type Field, type SkillDocument } from './document.js';
import { topPositions } from './top.js';

const FIELD_WEIGHTS: Record<Field, number> = { name: 2, description: 1, parameters: 0.5, examples: 0.5 };
/** BM25's k1, usually 1.2 to 2: higher lets a repeated word count for longer. */
const SATURATION = 1.5;
/** BM25's b, 0 to 1: higher discounts long fields more. */
const LENGTH_PENALTY = 0.6;

export const FIELD_BITS: Record<Field, number> = { name: 1, description: 2, parameters: 4, examples: 8 };

/** A term in one document. */
export interface Match {
  term: string;
  rarity: number;
  /** What it adds to the document's score. */
  score: number;
  /** The fields that hold it, as `FIELD_BITS`. */
  fields: number;
}

/** BM25F over a fixed list of documents, which are known by their positions in it. */
export class KeywordIndex {
  readonly #ids = new Map<string, number>();
  /** A term's postings are the slots from its start to the next term's, in the three arrays below. */
  readonly #starts: Uint32Array;
  readonly #positions: Uint32Array;
  readonly #scores: Float32Array;
  readonly #fields: Uint8Array;
  readonly #totals: Float32Array;

  constructor(documents: readonly SkillDocument[]) {
    const { counts, ids, positions, frequencies, fields } = this.#collect(documents);
    this.#starts = new Uint32Array(counts.length + 1);
    for (const [id, count] of counts.entries()) this.#starts[id + 1] = this.#starts[id] + count;
    this.#positions = new Uint32Array(ids.length);
    this.#scores = new Float32Array(ids.length);
    this.#fields = new Uint8Array(ids.length);
    this.#totals = new Float32Array(documents.length);

    const rarities = counts.map((count) => this.#rarityAt(count));
    const free = this.#starts.slice();
    ids.forEach((id, at) => {
      const slot = free[id]++;
      this.#positions[slot] = positions[at];
      this.#scores[slot] =
        (rarities[id] * (SATURATION + 1) * frequencies[at]) / (SATURATION + frequencies[at]);
      this.#fields[slot] = fields[at];
    });
  }

  has(term: string): boolean {
    return this.#ids.has(term);
  }

  /** How much a match on `term` says: its inverse document frequency. */
  rarity(term: string): number {
    const { start, end } = this.#slotsOf(term);
    return this.#rarityAt(end - start);
  }

  /** The best documents, and the score of the first. */
  search(terms: readonly string[], count: number): { best: number[]; bestScore: number } {
    const [totals, positions, scores] = [this.#totals.fill(0), this.#positions, this.#scores];
    for (const term of new Set(terms)) {
      const { start, end } = this.#slotsOf(term);
      for (let slot = start; slot < end; slot++) totals[positions[slot]] += scores[slot];
    }
    const best = topPositions(totals, count);
    return { best, bestScore: best.length > 0 ? totals[best[0]] : 0 };
  }

  /** For each of the documents at `positions`, which must ascend, the terms that it holds. */
  matches(terms: readonly string[], positions: readonly number[]): Match[][] {
    const matches = positions.map((): Match[] => []);
    for (const term of terms) {
      const { start, end } = this.#slotsOf(term);
      const rarity = this.#rarityAt(end - start);
      for (let at = 0, slot = start; at < positions.length && slot < end; at++) {
        slot = firstAtLeast(this.#positions, positions[at], slot, end);
        if (slot < end && this.#positions[slot] === positions[at])
          matches[at].push({ term, rarity, score: this.#scores[slot], fields: this.#fields[slot] });
      }
    }
    return matches;
  }

  #rarityAt(count: number): number {
    return Math.log(1 + (this.#totals.length - count + 0.5) / (count + 0.5));
  }

  #slotsOf(term: string): { start: number; end: number } {
    const id = this.#ids.get(term);
    return id === undefined ? { start: 0, end: 0 } : { start: this.#starts[id], end: this.#starts[id + 1] };
  }

  /** An entry for each term of each document, with its count weighted by field and length. */
  #collect(documents: readonly SkillDocument[]) {
    const averageLengths = FIELDS.map((field) => {
      const lengths = documents.map(({ terms }) => terms[field].length).filter(Boolean);
      return lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
    });
    const [counts, latest, ids, positions, frequencies, fields]: number[][] = [[], [], [], [], [], []];
    documents.forEach(({ terms }, position) => {
      const firstEntry = ids.length;
      FIELDS.forEach((field, at) => {
        const norm = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * terms[field].length) / averageLengths[at];
        for (const term of terms[field]) {
          let id = this.#ids.get(term);
          if (id === undefined) {
            id = counts.push(0) - 1;
            latest.push(-1);
            this.#ids.set(term, id);
          }
          if (latest[id] < firstEntry) {
            latest[id] = ids.push(id) - 1;
            counts[id]++;
            positions.push(position);
            frequencies.push(0);
            fields.push(0);
          }
          frequencies[latest[id]] += FIELD_WEIGHTS[field] / norm;
          fields[latest[id]] |= FIELD_BITS[field];
        }
      });
    });
    return { counts, ids, positions, frequencies, fields };
  }
}

function firstAtLeast(sorted: Uint32Array, value: number, start: number, end: number): number {
  let low = start;
  for (let high = end; low < high;) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
