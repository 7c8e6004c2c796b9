/** What a router answered for one case, best first, beside what the case needs. */
export interface Outcome {
  expected: readonly string[];
  offered: readonly string[];
}

export const mean = (values: readonly number[]) =>
  values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/** The share of the needed skills that are among the first `k`. */
export function recall({ expected, offered }: Outcome, k = offered.length): number {
  const first = offered.slice(0, k);
  return mean(expected.map((name) => Number(first.includes(name))));
}

function ndcg({ expected, offered }: Outcome, k: number): number {
  const gain = (names: readonly string[]) =>
    names.slice(0, k).reduce((sum, name, at) => sum + Number(expected.includes(name)) / Math.log2(at + 2), 0);
  return gain(offered) / gain(expected);
}

/** Scores rankings of ten or more. Cases that need no skill are left out. */
export function scoreRankings(outcomes: readonly Outcome[]) {
  const needy = outcomes.filter(({ expected }) => expected.length > 0);
  const over = (measure: (outcome: Outcome) => number) => mean(needy.map(measure));
  return {
    recallAt1: over((outcome) => recall(outcome, 1)),
    recallAt5: over((outcome) => recall(outcome, 5)),
    recallAt10: over((outcome) => recall(outcome, 10)),
    ndcgAt5: over((outcome) => ndcg(outcome, 5)),
    completeAt5: over((outcome) => Number(recall(outcome, 5) === 1)),
  };
}

/** Scores lists as the router sized them. */
export function scoreShortlists(outcomes: readonly Outcome[]) {
  const needy = outcomes.filter(({ expected }) => expected.length > 0);
  return {
    recall: mean(needy.map((outcome) => recall(outcome))),
    complete: mean(needy.map((outcome) => Number(recall(outcome) === 1))),
    size: mean(needy.map(({ offered }) => offered.length)),
  };
}

/** The chance that a random one of `high` exceeds a random one of `low`. */
export function areaUnderCurve(high: readonly number[], low: readonly number[]): number {
  return mean(high.map((a) => mean(low.map((b) => (Math.sign(a - b) + 1) / 2))));
}
