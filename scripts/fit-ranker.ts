import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { mean } from '../src/quality/scoring.js';
import { isEveryday, readSets } from './bench/sets.js';
import { fit, fitRanker } from './ranker/fit.js';
import { score } from './ranker/score.js';
import { isTeam, readTeams } from './ranker/teams.js';
import { leaveOut, type Material, prepare } from './ranker/trials.js';

/** What `--ablate` takes from the linear part, whose fit is the same every time, one group at a time. */
const PARTS = {
  'hidden layer': [],
  'word vectors': ['wordShare'],
  clauses: ['clauseKeywords', 'clauseSimilarity', 'clauseShare'],
  coverage: ['requestCovered', 'requestDescribed'],
  phrases: ['sharedPhrases'],
};

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { ablate: { type: 'boolean' } },
});
const publicSets = (await readSets(positionals[0])).filter((set) => set.hasTools && !isEveryday(set));
const sets = [...publicSets, ...(await readTeams(positionals[0]))];
const materials: Material[] = [];
for (const set of sets) {
  console.error(`Reading ${set.name}`);
  materials.push(await prepare(set, sets));
}

const table: Record<string, Record<string, number>> = {};
for (const family of new Set(materials.map((material) => material.family))) {
  const others = leaveOut(materials, family);
  const weights = fit(others);
  const ablated = Object.entries(values.ablate ? PARTS : {}).map(
    ([part, leftOut]) =>
      [part, { ...weights, ranker: fitRanker(others, 'evidence', { leftOut, hiddenUnits: 0 }) }] as const,
  );
  for (const { name, asGiven, noTool } of materials.filter((material) => material.family === family)) {
    table[name] = {
      ...score(asGiven, noTool, weights),
      ...Object.fromEntries(
        ablated.map(([part, without]) => [`no ${part}`, score(asGiven, [], without)['R@5']]),
      ),
    };
  }
}
for (const [title, ofTeams] of [
  ['public sets', false],
  ['teams', true],
] as const) {
  const rows = materials.filter((material) => isTeam(material) === ofTeams).map(({ name }) => table[name]);
  const columns = Object.keys(rows[0]).filter((column) => rows.every((row) => column in row));
  table[`mean of ${title}`] = Object.fromEntries(
    columns.map((column) => [column, Number(mean(rows.map((row) => row[column])).toFixed(2))]),
  );
}
console.log('Each set, with its family left out of the fitting:');
console.table(table);

const rounded = (_: string, value: unknown) =>
  typeof value === 'number' ? Number(value.toPrecision(4)) : value;
await writeFile('src/routing/ranking/weights.json', `${JSON.stringify(fit(materials), rounded)}\n`);
