import { expect, it } from 'vitest';
import { areaUnderCurve, scoreRankings } from '../../src/quality/scoring.js';

it('scores rankings by the share of needed skills found', () => {
  const scores = scoreRankings([
    { expected: ['a', 'f'], offered: [...'abcdef'] },
    { expected: ['b'], offered: [...'abcdef'] },
    { expected: [], offered: [...'abc'] },
  ]);
  expect(scores).toMatchObject({ recallAt1: 0.25, recallAt5: 0.75, recallAt10: 1, completeAt5: 0.5 });
  expect(scores.ndcgAt5).toBeCloseTo((0.613 + 0.631) / 2, 2);
});

it('counts ties as half in the area under the curve', () => {
  expect(areaUnderCurve([1, 0.5], [0.5, 0])).toBe(0.875);
});
