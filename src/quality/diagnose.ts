import { SkillRouterError } from '../common/errors.js';
import type { Candidate, RouteRequest, RouteResult } from '../routing/contract.js';
import type { IndexedRouter } from '../routing/indexed-router.js';
import { finder } from '../routing/shortlist.js';

export interface Diagnosis extends Candidate {
  /** From 1. Left out, it is not among the first fifty. */
  rank?: number;
  isOffered: boolean;
  lostTo: Candidate[];
  reasons: string[];
}

const DEPTH = 50;
const TELLING_GAP = 0.05;

/** Where a skill stands for a request, what is ahead of it, and why. */
export async function diagnose(
  router: IndexedRouter,
  request: RouteRequest,
  shortlist: RouteResult['candidates'],
  expected: string,
): Promise<Diagnosis> {
  const { name } = router.catalog.get(expected);
  if (request.allow && !finder(router.catalog, request.allow)(name))
    throw new SkillRouterError('invalid_request', `${name} is not among those allowed.`);
  const deep = { ...request, maxTokens: undefined, explain: true };
  const { candidates } = await router.route({ ...deep, k: DEPTH });
  const place = candidates.findIndex((candidate) => candidate.name === name);
  const own = candidates[place] ?? {
    ...(await router.route({ ...deep, allow: [name] })).candidates[0],
    score: 0,
  };
  const lostTo = candidates.slice(0, place < 0 ? 3 : Math.min(place, 3));
  return {
    ...own,
    rank: place < 0 ? undefined : place + 1,
    isOffered: shortlist.some((candidate) => candidate.name === name),
    lostTo,
    reasons: lostTo.length > 0 ? reasonsFor(own, lostTo[0]) : [],
  };
}

function reasonsFor({ evidence: own }: Candidate, { name, evidence: winner }: Candidate): string[] {
  const lacked = winner?.matchedWords.filter((word) => !own?.matchedWords.includes(word)) ?? [];
  const [near, nearer] = [own?.similarity ?? 0, winner?.similarity ?? 0];
  const reasons = [
    winner?.named && `The request names ${name}, or is one of its examples.`,
    own?.notFor && `Its own notFor "${own.notFor}" is nearer to the request than it is.`,
    lacked.length > 0 && `${name} has these words of the request, which it lacks: ${lacked.join(', ')}.`,
    own?.matchedWords.length === 0 && 'It shares no word with the request.',
    nearer - near > TELLING_GAP &&
      `${name} is nearer in meaning: ${nearer.toFixed(2)} against ${near.toFixed(2)}.`,
  ].filter((reason) => typeof reason === 'string');
  return reasons.length > 0 ? reasons : [`It is close: little in their descriptions tells it from ${name}.`];
}
