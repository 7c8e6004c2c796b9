import type { RequestEmbedding } from '../../embedding/embedder.js';
import { dot, products } from '../../embedding/vector-math.js';
import type { VectorSearch } from '../../search/vector-search.js';
import { behindBest, bestOf, type Column, highest, softmax } from './columns.js';

/** A phrase's vectors, and the skills' in the same model. */
export interface Meaning {
  model: string;
  search: VectorSearch;
  embedding: RequestEmbedding;
  /** For a request joined to the turns before it: its own vector, then that of any question that it answers. */
  turns?: Float32Array[];
  inEnglish: boolean;
  /** The request is not in the catalog's language, so the words that they share say less. */
  crossesLanguages: boolean;
}

/** What turns a cosine, and a relative keyword score, into a logit before anything is fitted. */
export const ROUGH_WEIGHTS = { similarity: 14, keywords: 8 };

const logShare = (floor: number) => (share: number) => Math.log(share + floor);

export function meaningEvidence(
  { search, embedding: { whole, parts, words = [] }, turns, crossesLanguages }: Meaning,
  positions: number[],
  keywordsByClause: Column[],
) {
  const skills = positions.map((position) => search.vectorsOf(position));
  const nearestOf = (vectors: Float32Array[], floor: number) =>
    highest(
      vectors.map((vector) => dot(vector, whole)),
      floor,
    );

  const clauses = parts.length > 1 ? parts : [];
  const [similarity, ...details] = products(
    [whole, ...clauses, ...words],
    skills.map(({ gist }) => gist),
  );
  const byClause = clauses.length > 0 ? details.slice(0, clauses.length) : [similarity];
  const byWord = words.length > 0 ? details.slice(clauses.length) : byClause;
  const nearest = skills.map(({ passages }, at) =>
    passages.length > 1 ? nearestOf(passages, -1) : similarity[at],
  );
  const clauseShares = byClause.map((column, clause) =>
    softmax(
      column.map(
        (value, at) =>
          ROUGH_WEIGHTS.similarity * value + ROUGH_WEIGHTS.keywords * keywordsByClause[clause][at],
      ),
    ),
  );
  const wordSimilarity = bestOf(byWord);

  const columns = {
    similarity: behindBest(similarity),
    clauseSimilarity: bestOf(byClause.map(behindBest)),
    clauseShare: bestOf(clauseShares).map(logShare(1e-4)),
    wordShare: bestOf(byWord.map((column) => softmax(column, ROUGH_WEIGHTS.similarity))).map(logShare(0.01)),
    nearestPassage: behindBest(nearest),
    exampleCount: skills.map(({ passages }) => Math.log(passages.length)),
    excluded: skills.map(({ exclusions }, at) => nearestOf(exclusions, nearest[at]) - nearest[at]),
  };
  const facts = {
    bestSimilarity: highest(similarity, 0),
    crossesLanguages: Number(crossesLanguages),
    isJoined: Number(Boolean(turns)),
  };
  return { columns, facts, clauseShares, similarity, byClause, nearest, wordSimilarity };
}
