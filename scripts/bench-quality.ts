import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Skill } from '../src/catalog/skill.js';
import { cacheDirectory } from '../src/common/user-cache.js';
import { ENGLISH_MODEL, Model, MULTILINGUAL_MODEL } from '../src/embedding/model.js';
import { createRouter } from '../src/index.js';
import { answerCases, scoreAnswers } from '../src/quality/evaluate.js';
import { mean, scoreRankings } from '../src/quality/scoring.js';
import { isEnglish } from '../src/search/language.js';
import { embeddingsAlone, keywordsAlone, type Peer, remembering, toolpick } from './bench/peers.js';
import { type LabelledSet, percent, readSets, withExamples } from './bench/sets.js';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { set: { type: 'string', multiple: true }, 'no-peers': { type: 'boolean' } },
});
const sets = (await readSets(positionals[0])).filter(({ name }) => values.set?.includes(name) ?? true);

const rankingRow = (scores: ReturnType<typeof scoreRankings>) => ({
  'R@1': percent(scores.recallAt1),
  'R@5': percent(scores.recallAt5),
  'R@10': percent(scores.recallAt10),
  'nDCG@5': percent(scores.ndcgAt5),
  'all in 5': percent(scores.completeAt5),
});

async function routerRow({ name, cases, noTool }: LabelledSet, skills: Skill[], variant = '') {
  const router = await createRouter({ skills, indexDir: join(cacheDirectory('benchmarks'), name + variant) });
  const answers = await answerCases(router, [...cases, ...noTool]);
  const scores = scoreAnswers(router, answers);
  await router.close();
  const degraded = answers.find((answer) => answer.degraded);
  if (degraded) throw new Error(degraded.degraded);
  return {
    ...rankingRow(scores),
    'R sized': percent(scores.recall),
    'all sized': percent(scores.complete),
    size: Number(scores.size.toFixed(2)),
    'tokens saved': percent(scores.tokensSaved),
    'noMatch wrong': percent(scores.wrongNoMatch),
    ...(scores.auc !== undefined && {
      'noMatch right': percent(scores.rightNoMatch ?? 0),
      AUC: percent(scores.auc),
    }),
  };
}

async function peerRows({ skills, cases }: LabelledSet) {
  const model = new Model(
    isEnglish(cases.map(({ query }) => query).join(' ')) ? ENGLISH_MODEL : MULTILINGUAL_MODEL,
  );
  const embed = remembering(await model.open());
  const rowOf = async (peer: Peer) =>
    rankingRow(
      scoreRankings(
        await Promise.all(cases.map(async (given) => ({ ...given, offered: await peer(given) }))),
      ),
    );
  const modes = [];
  for (const mode of ['combined', 'semantic', 'hybrid'] as const) {
    const peer = await toolpick(skills, embed, mode);
    modes.push(await rowOf(peer));
    if (cases.some(({ history }) => history)) modes.push(await rowOf(({ query }) => peer({ query })));
  }
  const rows = {
    'embeddings alone': await rowOf(await embeddingsAlone(skills, embed)),
    'keywords alone': await rowOf(keywordsAlone(skills)),
    'toolpick, best mode': modes.sort((a, b) => b['R@5'] - a['R@5'])[0],
  };
  await model.close();
  return rows;
}

const tables: Record<string, Record<string, number>>[] = [];
for (const set of sets) {
  const { name, skills, cases, feedback } = set;
  const table = {
    'skill-router': await routerRow(set, skills),
    ...(!values['no-peers'] && (await peerRows(set))),
  };
  if (set.hasTools) tables.push(table);
  const taught = feedback.length > 0 && {
    'with feedback': await routerRow(set, withExamples(skills, feedback), '-feedback'),
  };
  console.log(`${name}: ${skills.length} skills, ${cases.length} requests`);
  console.table({ ...table, ...taught });
}

if (tables.length > 1) {
  const meanRow = (system: string) =>
    Object.keys(tables[0][system])
      .filter((column) => tables.every((table) => column in table[system]))
      .map((column) => [column, Number(mean(tables.map((table) => table[system][column])).toFixed(1))]);
  console.log(`Mean of the ${tables.length} sets with tools of their own`);
  console.table(
    Object.fromEntries(Object.keys(tables[0]).map((system) => [system, Object.fromEntries(meanRow(system))])),
  );
}
