import { FIELD_BITS } from '../../search/keyword-index.js';
import type { Phrase } from '../phrase.js';
import type { Pool } from '../pool.js';
import { bestOf, highest, total } from './columns.js';

/** Added to the best score before dividing by it, so that winning with a weak match counts for little. */
const DAMPING = 5;
const NOMINEES_PER_CLAUSE = 6;
const TERMS_READ_FOR_PHRASES = 200;

/** The skills that a request's keywords put forward, and each of its clauses'. */
export function searchKeywords(pool: Pool, { terms, clauses }: Phrase, count: number) {
  const search = (words: string[], wanted: number) => {
    const { best, bestScore } = pool.keywords.search(words, wanted);
    return { best, scale: bestScore + DAMPING, terms: new Set(words) };
  };
  const whole = search(terms, count);
  const byClause =
    clauses.length > 1 ? clauses.map((clause) => search(clause.terms, NOMINEES_PER_CLAUSE)) : [whole];
  return { whole, byClause, nominees: [whole, ...byClause].flatMap(({ best }) => best) };
}

export type KeywordSearch = ReturnType<typeof searchKeywords>;

export function keywordEvidence(pool: Pool, { terms }: Phrase, search: KeywordSearch, positions: number[]) {
  const { keywords, documents } = pool;
  const distinct = [...new Set(terms)];
  const matches = keywords.matches(distinct, positions);
  const weightIn = (at: number, fields: number) =>
    matches[at].reduce((sum, match) => sum + (match.fields & fields ? match.rarity : 0), 0);
  const requestWeight = total(distinct.map((term) => keywords.rarity(term))) || 1;

  const following = new Map(terms.map((term) => [term, new Set<string>()]));
  for (let at = 1; at < terms.length; at++) following.get(terms[at - 1])?.add(terms[at]);
  const pairsIn = (words: readonly string[]) => {
    let count = 0;
    for (let at = Math.min(words.length, TERMS_READ_FOR_PHRASES) - 1; at > 0; at--) {
      if (following.get(words[at - 1])?.has(words[at])) count++;
    }
    return count;
  };

  const scoresFor = ({ terms: own, scale }: KeywordSearch['whole']) =>
    matches.map(
      (held) => held.reduce((sum, match) => sum + (own.has(match.term) ? match.score : 0), 0) / scale,
    );
  const byClause = search.byClause.map(scoresFor);
  const columns = {
    keywords: byClause.length > 1 ? scoresFor(search.whole) : byClause[0],
    clauseKeywords: bestOf(byClause),
    requestCovered: positions.map((_, at) => weightIn(at, ~0) / requestWeight),
    requestDescribed: positions.map((_, at) => weightIn(at, ~FIELD_BITS.parameters) / requestWeight),
    sharedPhrases: positions.map((position, at) => {
      const { name, description } = documents[position].terms;
      return matches[at].length > 1
        ? Math.log1p(Math.min(pairsIn(name) + pairsIn(description), terms.length))
        : 0;
    }),
  };

  const facts = {
    termCount: Math.log1p(distinct.length),
    clauseCount: Math.log(byClause.length),
    bestKeywords: highest(columns.keywords, 0),
    bestRequestCovered: highest(columns.requestCovered, 0),
  };
  return { columns, facts, byClause, matches };
}
