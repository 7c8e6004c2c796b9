import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Skill } from '../src/catalog/skill.js';
import { cacheDirectory } from '../src/common/user-cache.js';
import { PUBLISHED_ENGLISH_MODEL, PUBLISHED_MULTILINGUAL_MODEL } from '../src/embedding/hub-model.js';
import { Model } from '../src/embedding/model.js';
import { answerCases, scoreAnswers } from '../src/quality/evaluate.js';
import { mean, scoreRankings } from '../src/quality/scoring.js';
import { createRouter } from '../src/routing/create-router.js';
import { indexedRouterOf } from '../src/routing/open-router.js';
import { isEnglish } from '../src/search/language.js';
import { embeddingsAlone, keywordsAlone, type Peer, remembering, toolpick } from './bench/peers.js';
import { isEveryday, type LabelledSet, percent, readSets, withExamples } from './bench/sets.js';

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

/** A row for all the requests and, where the set labels them, one for each kind and one for those not in English. */
async function routerRows({ name, cases, noTool }: LabelledSet, skills: Skill[], variant = '') {
  const router = indexedRouterOf(
    await createRouter({ skills, indexDir: join(cacheDirectory('benchmarks'), name + variant) }),
  );
  const answers = await answerCases(router, [...cases, ...noTool]);
  await router.close();
  const degraded = answers.find((answer) => answer.degraded);
  if (degraded) throw new Error(degraded.degraded);
  const groups = new Map([['skill-router', answers]]);
  cases.forEach(({ kind, lang = 'en' }, at) => {
    for (const group of [kind && `· ${kind}`, lang !== 'en' && '· not in English'])
      if (group) groups.set(group, [...(groups.get(group) ?? []), answers[at]]);
  });
  return Object.fromEntries([...groups].map(([group, own]) => [group, scoresRow(scoreAnswers(router, own))]));
}

function scoresRow(scores: ReturnType<typeof scoreAnswers>) {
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
    isEnglish(cases.map(({ query }) => query).join(' '))
      ? PUBLISHED_ENGLISH_MODEL
      : PUBLISHED_MULTILINGUAL_MODEL,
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

type Table = Record<string, Record<string, number>>;
const tables: Record<string, Table[]> = { 'public sets': [], 'everyday sets': [] };
for (const set of sets) {
  const { name, skills, cases, feedback } = set;
  const table = { ...(await routerRows(set, skills)), ...(!values['no-peers'] && (await peerRows(set))) };
  if (set.hasTools) tables[isEveryday(set) ? 'everyday sets' : 'public sets'].push(table);
  const taught = feedback.length > 0 && {
    'with feedback': (await routerRows(set, withExamples(skills, feedback), '-feedback'))['skill-router'],
  };
  console.log(`${name}: ${skills.length} skills, ${cases.length} requests`);
  console.table({ ...table, ...taught });
}

for (const [title, group] of Object.entries(tables).filter(([, { length }]) => length > 1)) {
  const shared = (keysOf: (table: Table) => object) =>
    Object.keys(keysOf(group[0])).filter((key) => group.every((table) => key in keysOf(table)));
  const meanRow = (row: string) =>
    shared((table) => table[row]).map((column) => [
      column,
      Number(mean(group.map((table) => table[row][column])).toFixed(1)),
    ]);
  console.log(`Mean of the ${group.length} ${title}`);
  console.table(
    Object.fromEntries(shared((table) => table).map((row) => [row, Object.fromEntries(meanRow(row))])),
  );
}
