import { dot } from '../../embedding/vector-math.js';
import { wordsBehind } from '../../search/terms.js';
import type { Explanation } from '../contract.js';
import { order } from './columns.js';
import type { Ranked } from './rank.js';

/** Why a skill stands where it does. */
export function explain({ position, source, isNamed }: Ranked): Explanation {
  const named = isNamed && { named: true as const };
  if (!source) return { matchedWords: [], ...named };
  const { at, evidence } = source;
  const { phrase, meaning, byKeywords, byMeaning } = evidence;

  const byClause = (byMeaning?.clauseShares ?? byKeywords.byClause).map((column) => column[at]);
  const [nearestExample] = closestOf('example');
  const [exclusion] = evidence.columns.excluded?.[at] > 0 ? closestOf('exclusion') : [];

  function closestOf(kind: 'example' | 'exclusion'): string[] {
    if (!meaning) return [];
    const own = meaning.search.passagesOf(position).filter((passage) => passage.kind === kind);
    return order(own.map(({ vector }) => dot(vector, meaning.embedding.whole))).map(
      (place) => own[place].text,
    );
  }

  return {
    matchedWords: wordsBehind(phrase.text, new Set(byKeywords.matches[at].map(({ term }) => term))),
    similarity: byMeaning?.similarity[at],
    clause: phrase.clauses[order(byClause)[0]].text.trim(),
    nearestExample,
    notFor: exclusion,
    ...(phrase.exchange !== undefined && { fromHistory: true }),
    ...named,
  };
}
