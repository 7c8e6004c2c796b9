import { mean, scoreRankings, scoreShortlists } from '../../src/quality/scoring.js';
import type { Weights } from '../../src/routing/ranking/weigh.js';
import { listSize } from '../../src/routing/shortlist.js';
import { percent } from '../bench/sets.js';
import { rankingOf } from './fit.js';
import type { Observation } from './observe.js';

/** What the router would score with these weights. */
export function score(needy: Observation[], noTool: Observation[], weights: Weights): Record<string, number> {
  const answer = (observation: Observation) => {
    const { ranked, confidence } = rankingOf(observation, weights);
    const noMatch = confidence < weights.noMatchBelow;
    const offered = ranked.map(({ document }) => document.skill.name);
    return {
      expected: observation.expected,
      offered,
      noMatch,
      size: listSize(ranked, weights.worthOffering, noMatch),
    };
  };
  const answers = needy.map(answer);
  const { recallAt1, recallAt5 } = scoreRankings(answers);
  const sized = scoreShortlists(answers.map((one) => ({ ...one, offered: one.offered.slice(0, one.size) })));
  const noMatchShare = (group: typeof answers) => percent(mean(group.map(({ noMatch }) => Number(noMatch))));
  return {
    'R@1': percent(recallAt1),
    'R@5': percent(recallAt5),
    'R sized': percent(sized.recall),
    size: Number(sized.size.toFixed(2)),
    'noMatch wrong': noMatchShare(answers),
    ...(noTool.length > 0 && { 'noMatch right': noMatchShare(noTool.map(answer)) }),
  };
}
