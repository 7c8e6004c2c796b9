import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { areaUnderCurve, mean, scoreRankings, scoreShortlists } from '../src/quality/scoring.js';
import type { Weights } from '../src/routing/ranking/weigh.js';
import { listSize } from '../src/routing/shortlist.js';
import { percent, readSets } from './bench/sets.js';
import { fit, fitRanker, rankingOf } from './ranker/fit.js';
import type { Observation } from './ranker/observe.js';
import { type Material, prepare } from './ranker/trials.js';

/** What `--ablate` takes from the linear part, whose fit is the same every time, one group at a time. */
const PARTS = {
  'hidden layer': [],
  'word vectors': ['wordSimilarity', 'wordShare'],
  clauses: ['clauseKeywords', 'clauseSimilarity', 'clauseShare', 'clauseCount'],
  coverage: [
    'nameCovered',
    'descriptionCovered',
    'parametersCovered',
    'requestCovered',
    'requestDescribed',
    'novelty',
  ],
  phrases: ['sharedPhrases'],
  typicality: ['typicality'],
};

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { ablate: { type: 'boolean' } },
});
const sets = (await readSets(positionals[0])).filter(({ hasTools }) => hasTools);
const materials: Material[] = [];
for (const set of sets) {
  console.error(`Reading ${set.name}`);
  materials.push(await prepare(set, sets));
}

function score(observations: Observation[], weights: Weights) {
  const rankings = observations.map((observation) => {
    const { ranked, confidence } = rankingOf(observation, weights);
    const offered = ranked.map(({ document }) => document.skill.name);
    return {
      expected: observation.expected,
      offered,
      confidence,
      size: listSize(ranked, weights.worthOffering, confidence < weights.noMatchBelow),
    };
  });
  const sized = scoreShortlists(
    rankings.map((ranking) => ({ ...ranking, offered: ranking.offered.slice(0, ranking.size) })),
  );
  return { ...scoreRankings(rankings), sized, confidences: rankings.map(({ confidence }) => confidence) };
}

const noMatchShare = (confidences: number[], { noMatchBelow }: Weights) =>
  percent(mean(confidences.map((value) => Number(value < noMatchBelow))));
const table: Record<string, Record<string, number>> = {};
for (const family of new Set(materials.map((material) => material.family))) {
  // Every set has the same requests that need no tool, so half of them are kept from the fitting too.
  const isKeptBack = ({ alone }: Observation) => Math.floor(Math.abs(alone.vector[0]) * 1e6) % 2 === 0;
  const others = materials.filter((material) => material.family !== family);
  const weights = fit(
    others.map((material) => ({ ...material, idle: material.idle.filter((one) => !isKeptBack(one)) })),
  );
  const ablated = Object.entries(values.ablate ? PARTS : {}).map(
    ([part, leftOut]) =>
      [part, { ...weights, ranker: fitRanker(others, 'evidence', { leftOut, hiddenUnits: 0 }) }] as const,
  );
  for (const { name, asGiven, idle } of materials.filter((material) => material.family === family)) {
    const { recallAt1, recallAt5, sized, confidences } = score(asGiven, weights);
    const [{ alone: like }] = asGiven;
    const comparable = idle.filter(
      (one) => isKeptBack(one) && one.alone.documents === like.documents && one.alone.model === like.model,
    );
    const idleConfidences = score(comparable, weights).confidences;
    table[name] = {
      'R@1': percent(recallAt1),
      'R@5': percent(recallAt5),
      'R sized': percent(sized.recall),
      size: Number(sized.size.toFixed(2)),
      'AUC %': percent(areaUnderCurve(confidences, idleConfidences)),
      'noMatch, no tool': noMatchShare(idleConfidences, weights),
      'noMatch, rest': noMatchShare(confidences, weights),
      ...Object.fromEntries(
        ablated.map(([part, without]) => [`no ${part}`, percent(score(asGiven, without).recallAt5)]),
      ),
    };
  }
}
const rows = Object.values(table);
table.mean = Object.fromEntries(
  Object.keys(rows[0]).map((key) => [key, Number(mean(rows.map((row) => row[key])).toFixed(2))]),
);
console.log('Each set, with its family left out of the fitting:');
console.table(table);

const rounded = (_: string, value: unknown) =>
  typeof value === 'number' ? Number(value.toPrecision(4)) : value;
await writeFile('src/routing/ranking/weights.json', `${JSON.stringify(fit(materials), rounded)}\n`);
