import type { Catalog } from '../catalog/catalog.js';
import { mapConcurrently } from '../common/concurrency.js';
import { memoByObject } from '../common/memo.js';
import { estimateTokens } from '../common/text.js';
import { toolDefinition } from '../providers/tool-definition.js';
import type { IndexedRouter } from '../routing/indexed-router.js';
import type { Case } from './cases.js';
import { areaUnderCurve, mean, scoreRankings, scoreShortlists } from './scoring.js';

export interface Answer extends Case {
  /** The best ten. */
  ranking: string[];
  /** As the router sizes it. */
  shortlist: string[];
  confidence: number;
  noMatch: boolean;
  tokens: number;
  degraded?: string;
}

const CONCURRENT_REQUESTS = 4;

/** Routes every case as a user's program would. */
export function answerCases(router: IndexedRouter, cases: readonly Case[]): Promise<Answer[]> {
  return mapConcurrently(cases, CONCURRENT_REQUESTS, async (given) => {
    const { query, history } = given;
    const { candidates, confidence, noMatch, tools, degraded } = await router.route({ query, history });
    const ranking = (await router.route({ query, history, k: 10 })).candidates.map(({ name }) => name);
    const shortlist = candidates.map(({ name }) => name);
    return {
      ...given,
      ranking,
      shortlist,
      confidence,
      noMatch,
      degraded,
      tokens: estimateTokens(JSON.stringify(tools)),
    };
  });
}

const tokensOf = memoByObject(({ skills }: Catalog) =>
  estimateTokens(JSON.stringify(skills.map((skill) => toolDefinition(skill, 'openai')))),
);

export const catalogTokens = (router: IndexedRouter) => tokensOf(router.catalog);

export function scoreAnswers(router: IndexedRouter, answers: readonly Answer[]) {
  const needy = answers.filter(({ expected }) => expected.length > 0);
  const idle = answers.filter(({ expected }) => expected.length === 0);
  const noMatchShare = (group: Answer[]) => mean(group.map(({ noMatch }) => Number(noMatch)));
  const confidences = (group: Answer[]) => group.map(({ confidence }) => confidence);
  return {
    ...scoreRankings(answers.map(({ expected, ranking }) => ({ expected, offered: ranking }))),
    ...scoreShortlists(answers.map(({ expected, shortlist }) => ({ expected, offered: shortlist }))),
    tokensSaved: 1 - mean(needy.map(({ tokens }) => tokens)) / catalogTokens(router),
    wrongNoMatch: noMatchShare(needy),
    ...(idle.length > 0 && {
      rightNoMatch: noMatchShare(idle),
      auc: areaUnderCurve(confidences(needy), confidences(idle)),
    }),
  };
}
