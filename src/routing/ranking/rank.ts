import { dot } from '../embedding/vector-math.js';
import type { SkillDocument } from '../search/document.js';
import { termsOf } from '../search/terms.js';
import { topPositions } from '../search/top.js';
import type { VectorSearch } from '../search/vector-search.js';
import type { Turn } from './messages.js';
import type { Pool } from './pool.js';

export interface Ranked {
  document: SkillDocument;
  /** Its share of the probability. */
  probability: number;
}

export interface Ranking {
  ranked: Ranked[];
  confidence: number;
}

/** One kind of evidence: the skills that it puts forward, and what it says of any skill. */
interface Signal {
  weight: number;
  nominees: number[];
  value(position: number): number;
}

const NOMINEES = 40;

function keywordSignal(pool: Pool, text: string, weight: number, count: number): Signal {
  const scores = pool.keywords.score(termsOf(text));
  const nominees = topPositions(scores, count, -1);
  return { weight, nominees, value: (position) => scores[position] / (scores[nominees[0]] + 5) };
}

export function rank(
  pool: Pool,
  request: { query: string; history: Turn[]; count: number },
  semantic?: { search: VectorSearch; vector: Float32Array },
): Ranking {
  const count = Math.max(NOMINEES, request.count);
  const recent = request.history.slice(-2).map(({ text }) => text);
  const signals = [
    keywordSignal(pool, request.query, 12, count),
    keywordSignal(pool, recent.join(' '), 4, NOMINEES),
  ];
  if (semantic) {
    const { search, vector } = semantic;
    const value = (position: number) => Math.max(...search.vectors[position].map((own) => dot(own, vector)));
    signals.push({ weight: 14, nominees: search.nearest(vector, count), value });
  }

  const scored = [...new Set(signals.flatMap(({ nominees }) => nominees))]
    .map((position) => ({
      position,
      score: signals.reduce((sum, s) => sum + s.weight * s.value(position), 0),
    }))
    .sort((a, b) => b.score - a.score || a.position - b.position);
  const total = scored.reduce((sum, { score }) => sum + Math.exp(score), 0);
  return {
    ranked: scored.map(({ position, score }) => ({
      document: pool.documents[position],
      probability: Math.exp(score) / total,
    })),
    confidence: Math.min(1, Math.max(0, (scored[0]?.score ?? 0) / 16)),
  };
}
