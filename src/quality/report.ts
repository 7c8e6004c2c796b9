import { Shape } from '../common/shape.js';
import type { IndexedRouter } from '../routing/indexed-router.js';
import { type Answer, scoreAnswers } from './evaluate.js';

/** Which cases passed, by id. */
export type Baseline = { passed: Record<string, boolean> };

export const baselineShape = new Shape<Baseline>('A baseline', {
  type: 'object',
  properties: { passed: { type: 'object', additionalProperties: { type: 'boolean' } } },
  required: ['passed'],
});

const passes = ({ expected, shortlist, noMatch }: Answer) =>
  expected.length > 0 ? expected.every((name) => shortlist.includes(name)) : noMatch;

export const baselineOf = (answers: readonly Answer[]): Baseline => ({
  passed: Object.fromEntries(answers.map((answer) => [answer.id, passes(answer)])),
});

/** The scores, the misses, which skill comes first in place of which, and what has changed since a baseline. */
export function reportOn(router: IndexedRouter, answers: readonly Answer[], baseline?: Baseline) {
  const confusions = new Map<string, { expected: string; got: string; count: number }>();
  for (const {
    expected: needed,
    ranking: [got],
  } of answers) {
    for (const expected of needed.includes(got) ? [] : needed) {
      const key = JSON.stringify([expected, got]);
      confusions.set(key, { expected, got, count: (confusions.get(key)?.count ?? 0) + 1 });
    }
  }
  const nowTurned = (isPassing: boolean) =>
    answers
      .filter((answer) => passes(answer) === isPassing && baseline?.passed[answer.id] === !isPassing)
      .map(({ query }) => query);
  return {
    cases: answers.length,
    ...scoreAnswers(router, answers),
    misses: answers
      .filter((answer) => !passes(answer))
      .map(({ id, query, expected, shortlist }) => ({ id, query, expected, offered: shortlist })),
    confusions: [...confusions.values()].sort((a, b) => b.count - a.count),
    ...(baseline && { fixed: nowTurned(true), broken: nowTurned(false) }),
  };
}

export type Report = ReturnType<typeof reportOn>;
