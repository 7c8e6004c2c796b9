import { bestOf, type Column, highest, softmax, total } from './columns.js';
import { type Evidence, rowsOf } from './evidence.js';
import { ROUGH_WEIGHTS } from './meaning-evidence.js';
import { activation, evaluate, logitOf, type Network } from './network.js';

/** Everything that `npm run fit` fits. */
export interface Weights {
  ranker: Network;
  keywordRanker: Network;
  /** By the name of the embedding model, or `other`, or `keywords` where there is none. */
  confidence: Record<string, Confidence>;
  followUp: Network;
  /** A skill with a smaller share of the probability is left off the list. */
  worthOffering: number;
  /** Low, because hiding a skill that fits costs more than offering three that do not. */
  noMatchBelow: number;
}

export interface Confidence {
  network: Network;
  /** The direction, among the model's vectors, from requests for a tool to talk that needs none. */
  smallTalk?: number[];
}

export function probabilitiesOf(
  evidence: Evidence,
  { ranker, keywordRanker }: Pick<Weights, 'ranker' | 'keywordRanker'>,
): Column {
  const network = evidence.byMeaning ? ranker : keywordRanker;
  // An author's `notFor` is an instruction, so it counts in full besides what the fitting makes of it.
  const penalty = (at: number) => ROUGH_WEIGHTS.similarity * (evidence.columns.excluded?.[at] ?? 0);
  return softmax(rowsOf(evidence, network.inputs).map((row, at) => evaluate(network, row) - penalty(at)));
}

/** How well the leaders fit, in absolute terms. Larger catalogs match better by chance, so the size counts too. */
export function fitFacts(
  { columns, facts, byMeaning }: Evidence,
  probabilities: Column,
  skillCount: number,
): Record<string, number> {
  const expected = (column: Column = []) => total(column.map((value, at) => value * probabilities[at]));
  return {
    skillCount: Math.log(skillCount),
    termCount: facts.termCount,
    clauseCount: facts.clauseCount,
    certainty: Math.log(highest(probabilities)),
    keywords: expected(columns.keywords),
    requestCovered: expected(columns.requestCovered),
    similarity: expected(byMeaning?.similarity),
    bestSimilarity: facts.bestSimilarity ?? 0,
    clauseSimilarity: expected(byMeaning && bestOf(byMeaning.byClause)),
    isJoined: facts.isJoined ?? 0,
    crossesLanguages: facts.crossesLanguages ?? 0,
    nearestPassage: expected(byMeaning?.nearest),
    wordSimilarity: expected(byMeaning?.wordSimilarity),
    exampleCount: expected(columns.exampleCount),
    excluded: expected(columns.excluded),
  };
}

/** What the evidence for one reading of a request comes to. */
export interface Scores {
  evidence: Evidence;
  probabilities: Column;
  /** The logit that some skill fits. */
  fit: number;
  /** How much it sounds like talk that needs no skill, where the model is one that this is known for. */
  smallTalk: number;
}

export function weigh(
  evidence: Evidence,
  skillCount: number,
  weights: Pick<Weights, 'ranker' | 'keywordRanker' | 'confidence'>,
  request?: { model: string; vector: Float32Array },
): Scores {
  const probabilities = probabilitiesOf(evidence, weights);
  const { network, smallTalk } = weights.confidence[request?.model ?? 'keywords'] ?? weights.confidence.other;
  const facts = fitFacts(evidence, probabilities, skillCount);
  if (smallTalk && request) facts.smallTalk = activation({ weights: smallTalk, bias: 0 }, request.vector);
  return { evidence, probabilities, fit: logitOf(network, facts), smallTalk: facts.smallTalk ?? 0 };
}
