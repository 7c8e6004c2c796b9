import { setImmediate } from 'node:timers/promises';
import type { SkillDocument } from '../../search/document.js';
import { corrected } from '../../search/spelling.js';
import type { Phrase } from '../phrase.js';
import type { Pool } from '../pool.js';
import type { Context, Reading } from '../reading.js';
import { type Evidence, gather, nominate } from './evidence.js';
import type { Meaning } from './meaning-evidence.js';
import { logitOf, sigmoid } from './network.js';
import { type Scores, type Weights, weigh } from './weigh.js';

export interface Ranked {
  document: SkillDocument;
  position: number;
  /** Its share of the probability. */
  probability: number;
  /** The reading that did most for it. */
  source?: { evidence: Evidence; at: number };
  isNamed?: boolean;
}

export interface Ranking {
  ranked: Ranked[];
  confidence: number;
}

/** Gives a phrase's vectors, or nothing when there is no model to be had. */
export type Encode = (phrase: Phrase) => Promise<Meaning | undefined>;

interface Job {
  pool: Pool;
  encode: Encode;
  weights: Weights;
  /** At least this many are ranked. */
  count: number;
}

/** A follow-up less likely than this is not worth a second ranking. */
const NEGLIGIBLE = 0.03;
/** What follows a question is at least this likely to answer it, however much it sounds like a request of its own. */
const AFTER_A_QUESTION = 0.5;
const MAX_RESPELLED_TERMS = 6;
/** Added to the probability of each skill that is named outright: enough to lead any that is not. */
const NAMED_WEIGHT = 1.01;

/** Ranks the request alone and, as far as it seems to carry on from them, together with the turns before it. */
export async function rank({ request, asks, context, ignoresNames }: Reading, job: Job): Promise<Ranking> {
  const { documents } = job.pool;
  if (documents.length === 0) return { ranked: [], confidence: 0 };
  const alone = await judge(respelled(request, job.pool), job);
  const share = context ? followUpShare(alone, context, job.weights) : 0;
  const ownReadings = asks ? [alone, await judge(asks, job)] : [alone];
  const readings = ownReadings.map((scores): [Scores, number] => [scores, (1 - share) / ownReadings.length]);
  if (context && share > 0) readings.push([await judge(context.withRequest, job), share]);
  return blend(documents, readings, ignoresNames ? [] : job.pool.named(request.text));
}

/** A short request with no word that the catalog knows may be mistyped. */
function respelled(phrase: Phrase, { keywords }: Pool): Phrase {
  const isKnown = (term: string) => keywords.has(term);
  if (phrase.terms.length > MAX_RESPELLED_TERMS || phrase.terms.some(isKnown)) return phrase;
  const clauses = phrase.clauses.map(({ text, terms }) => ({
    text,
    terms: terms.map((term) => corrected(term, isKnown)),
  }));
  return { ...phrase, clauses, terms: clauses.flatMap(({ terms }) => terms) };
}

async function judge(phrase: Phrase, { pool, encode, weights, count }: Job): Promise<Scores> {
  // Keywords are searched once the encoder's thread has been set to work.
  const [meaning, found] = await Promise.all([
    encode(phrase),
    setImmediate().then(() => nominate(pool, phrase, count)),
  ]);
  const request = meaning && { model: meaning.model, vector: meaning.embedding.whole };
  return weigh(gather(pool, phrase, found, meaning, count), pool.documents.length, weights, request);
}

export function followUpFacts(
  { fit, smallTalk, evidence }: Scores,
  { wasAsked, leansBack, signsOff }: Context,
): Record<string, number> {
  const { termCount, bestRequestCovered } = evidence.facts;
  return {
    fit,
    smallTalk,
    signsOff: Number(signsOff),
    termCount,
    bestRequestCovered,
    wasAsked: Number(wasAsked),
    leansBack: Number(leansBack),
  };
}

export function followUpShare(alone: Scores, context: Context, weights: Pick<Weights, 'followUp'>): number {
  const share = sigmoid(logitOf(weights.followUp, followUpFacts(alone, context)));
  if (context.wasAsked && !context.signsOff) return Math.max(share, AFTER_A_QUESTION);
  return share > NEGLIGIBLE ? share : 0;
}

/** Mixes the readings by their weights, and puts the skills at the `named` positions first. */
export function blend(
  documents: readonly SkillDocument[],
  readings: [Scores, number][],
  named: number[],
): Ranking {
  const byPosition = new Map<number, Ranked>();
  const entryAt = (position: number) => {
    const entry = byPosition.get(position) ?? { document: documents[position], position, probability: 0 };
    byPosition.set(position, entry);
    return entry;
  };
  let confidence = 0;
  for (const [{ evidence, probabilities, fit }, weight] of readings) {
    confidence += weight * sigmoid(fit);
    evidence.positions.forEach((position, at) => {
      const entry = entryAt(position);
      const share = weight * probabilities[at];
      if (share >= entry.probability) entry.source = { evidence, at };
      entry.probability += share;
    });
  }

  for (const entry of named.map(entryAt)) {
    entry.isNamed = true;
    entry.probability += NAMED_WEIGHT;
  }
  const ranked = [...byPosition.values()].sort(
    (a, b) => b.probability - a.probability || a.position - b.position,
  );
  for (const entry of ranked) entry.probability /= 1 + named.length * NAMED_WEIGHT;
  return { ranked, confidence: named.length > 0 ? 1 : confidence };
}
