import type { Phrase } from '../phrase.js';
import type { Pool } from '../pool.js';
import type { Column } from './columns.js';
import { type KeywordSearch, keywordEvidence, searchKeywords } from './keyword-evidence.js';
import type { Meaning } from './meaning-evidence.js';
import { meaningEvidence } from './meaning-evidence.js';

/** How many skills each search puts forward. They hold 94 to 99% of the needed ones. */
const NOMINEES = { byKeywords: 20, byMeaning: 35, byPart: 5 };

export const nominate = (pool: Pool, phrase: Phrase, count = 0) =>
  searchKeywords(pool, phrase, Math.max(NOMINEES.byKeywords, count));

/** A task that is a small part of a message hardly shows in the vector of the whole. */
function nearParts({ search, embedding: { parts }, turns }: Meaning): number[] {
  const vectors = turns ?? (parts.length > 1 ? parts : []);
  return vectors.flatMap((vector) => search.nearest(vector, NOMINEES.byPart));
}

/** Finds the candidates for a phrase, and all that speaks for and against each. */
export function gather(pool: Pool, phrase: Phrase, found: KeywordSearch, meaning?: Meaning, count = 0) {
  const wanted = Math.max(NOMINEES.byMeaning, count);
  const nominees = new Set([
    ...found.nominees,
    ...(meaning?.search.nearest(meaning.embedding.whole, wanted) ?? []),
    ...(meaning ? nearParts(meaning) : []),
  ]);
  // The list is filled even when nothing matches.
  for (let next = 0; nominees.size < Math.min(count, pool.documents.length); next++) nominees.add(next);
  const positions = [...nominees].sort((a, b) => a - b);

  const byKeywords = keywordEvidence(pool, phrase, found, positions);
  const byMeaning = meaning && meaningEvidence(meaning, positions, byKeywords.byClause);
  const columns: Record<string, Column> = { ...byKeywords.columns, ...byMeaning?.columns };
  const facts: Record<string, number> = { ...byKeywords.facts, ...byMeaning?.facts };
  return { phrase, meaning, positions, columns, facts, byKeywords, byMeaning };
}

export type Evidence = ReturnType<typeof gather>;

/** A network's inputs for each candidate. Facts about the request are the same in every row. */
export function rowsOf(
  { positions, columns, facts }: Pick<Evidence, 'positions' | 'columns' | 'facts'>,
  inputs: string[],
): number[][] {
  const sources = inputs.map((name) => columns[name] ?? facts[name]);
  return positions.map((_, at) =>
    sources.map((source) => (typeof source === 'number' ? source : source[at])),
  );
}
