import { FIELDS, type Field, type SkillDocument } from './document.js';

const FIELD_WEIGHTS: Record<Field, number> = { name: 2, description: 1, parameters: 0.5, examples: 0.5 };
/** BM25's k1, usually 1.2 to 2: higher lets a repeated word count for longer. */
const SATURATION = 1.5;
/** BM25's b, 0 to 1: higher discounts long fields more. */
const LENGTH_PENALTY = 0.6;

interface Postings {
  positions: number[];
  /** The term's count in each of those documents, weighted by field and length. */
  frequencies: number[];
  /** The fields that hold it there, as `FIELD_BITS`. */
  fields: number[];
}

export const FIELD_BITS: Record<Field, number> = { name: 1, description: 2, parameters: 4, examples: 8 };

export interface Match {
  term: string;
  rarity: number;
  fields: number;
}

/** BM25F over a fixed list of documents, which are known by their positions in it. */
export class KeywordIndex {
  readonly #postings = new Map<string, Postings>();
  readonly #size: number;

  readonly #fieldWeights: Float32Array;

  constructor(private readonly documents: readonly SkillDocument[]) {
    this.#fieldWeights = new Float32Array(documents.length * FIELDS.length);
    this.#size = documents.length;
    const averageLengths = FIELDS.map((field) => {
      const lengths = documents.map(({ terms }) => terms[field].length).filter(Boolean);
      return lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
    });
    documents.forEach(({ terms }, position) => {
      FIELDS.forEach((field, at) => {
        const norm = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * terms[field].length) / averageLengths[at];
        for (const term of terms[field])
          this.#add(term, position, FIELD_WEIGHTS[field] / norm, FIELD_BITS[field]);
      });
    });
  }

  has(term: string): boolean {
    return this.#postings.has(term);
  }

  /** How much a match on `term` says: its inverse document frequency. */
  rarity(term: string): number {
    const count = this.#postings.get(term)?.positions.length ?? 0;
    return Math.log(1 + (this.#size - count + 0.5) / (count + 0.5));
  }

  /** Every document's score, by position. */
  score(terms: Iterable<string>): Float32Array {
    const scores = new Float32Array(this.#size);
    for (const term of new Set(terms)) {
      const postings = this.#postings.get(term);
      if (!postings) continue;
      const { positions, frequencies } = postings;
      const weight = this.rarity(term) * (SATURATION + 1);
      for (let i = 0; i < positions.length; i++) {
        scores[positions[i]] += (weight * frequencies[i]) / (SATURATION + frequencies[i]);
      }
    }
    return scores;
  }

  /** For each of the documents at `positions`, which must ascend, the terms that it holds. */
  matches(terms: readonly string[], positions: readonly number[]): Match[][] {
    const matches = positions.map((): Match[] => []);
    for (const term of terms) {
      const postings = this.#postings.get(term);
      if (!postings) continue;
      const rarity = this.rarity(term);
      let slot = 0;
      positions.forEach((position, at) => {
        slot = firstAtLeast(postings.positions, position, slot);
        if (postings.positions[slot] === position)
          matches[at].push({ term, rarity, fields: postings.fields[slot] });
      });
    }
    return matches;
  }

  /** The summed rarity of a field's terms. */
  weightOf(position: number, field: Field): number {
    const slot = position * FIELDS.length + FIELDS.indexOf(field);
    this.#fieldWeights[slot] ||= [...new Set(this.documents[position].terms[field])].reduce(
      (sum, term) => sum + this.rarity(term),
      0,
    );
    return this.#fieldWeights[slot];
  }

  #add(term: string, position: number, frequency: number, field: number): void {
    const postings = this.#postings.get(term);
    if (!postings) {
      this.#postings.set(term, { positions: [position], frequencies: [frequency], fields: [field] });
    } else if (postings.positions.at(-1) === position) {
      postings.frequencies[postings.frequencies.length - 1] += frequency;
      postings.fields[postings.fields.length - 1] |= field;
    } else {
      postings.positions.push(position);
      postings.frequencies.push(frequency);
      postings.fields.push(field);
    }
  }
}

function firstAtLeast(sorted: readonly number[], value: number, from: number): number {
  let low = from;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
