import { join } from 'node:path';
import type { Skill } from '../../src/catalog/skill.js';
import { cacheDirectory } from '../../src/common/user-cache.js';
import { PUBLISHED_ENGLISH_MODEL } from '../../src/embedding/hub-model.js';
import type { Case } from '../../src/quality/cases.js';
import { readRequest } from '../../src/routing/reading.js';
import { documentOf } from '../../src/search/document.js';
import { KeywordIndex } from '../../src/search/keyword-index.js';
import { isEnglish } from '../../src/search/language.js';
import { inWords, termsOf } from '../../src/search/terms.js';
import { pick, type Random, sample, seeded } from '../bench/random.js';
import { type LabelledSet, withExamples } from '../bench/sets.js';
import { FOLLOW_UPS, PADDING, REPLIES, SIGN_OFFS, SMALL_TALK } from './made-up.js';
import { type Observation, observe, type Trial } from './observe.js';
import { isTeam } from './teams.js';

/** One set as it is, and under the conditions that users meet and the set lacks. */
export interface Material {
  name: string;
  /** Sets with the same tools are left out together. */
  family: string;
  asGiven: Observation[];
  /** In small catalogs, in the middle of a long task, and with an encoder that was not tuned. */
  varied: Observation[];
  /** With examples and `notFor` on some skills. */
  taught: Observation[];
  conversations: Observation[];
  /** Nothing fits: small talk, and requests for something that the catalog lacks. */
  idle: Observation[];
  /** The set's own requests that need no tool, over its whole catalog. */
  noTool: Observation[];
  offTopic: Observation[];
}

const VARIATIONS = 150;
/** Embedding a larger catalog with a second model would teach little more. */
const SMALL_CATALOG = 500;

export async function prepare(set: LabelledSet, all: LabelledSet[]): Promise<Material> {
  const random = seeded(set.cases.length);
  const names = set.skills.map(({ name }) => name);
  // Half of the teams at a time, so that the other half still stands for everyday requests.
  const familyOf = (one: LabelledSet) =>
    isTeam(one) ? `teams ${all.indexOf(one) % 2}` : one.skills.map(({ name }) => name).join();
  const borrowed = (one: LabelledSet, cases: Case[]) =>
    cases.map((given) => ({ ...given, borrowedFrom: familyOf(one) }));
  const single = set.cases.filter(({ history }) => !history?.length);
  const some = () => sample(single, VARIATIONS, random);
  const narrowed = (trial: Trial): Trial => ({
    ...trial,
    allow: [...trial.expected, ...sample(names, pick([5, 14, 14, 50], random), random)],
  });
  const narrowedOrNot = (trial: Trial) => (random() < 0.5 ? narrowed(trial) : trial);

  const inEnglish = single.filter(({ query }) => isEnglish(query)).length > single.length / 2;
  const isSmall = names.length < SMALL_CATALOG;
  const english = (trials: Trial[]) => trials.filter(({ query }) => isEnglish(query));
  const affordable = (trials: Trial[]) => (inEnglish && !isSmall ? english(trials) : trials);
  const talk = SMALL_TALK.map((query) => ({ query, expected: [] }));
  const questions = all.filter((other) => !isTeam(other)).flatMap((other) => borrowed(other, other.noTool));
  const idle = affordable([...sample(questions, 60, random), ...talk]);
  const elsewhere = all
    .filter((other) => familyOf(other) !== familyOf(set))
    .flatMap((other) => borrowed(other, sample(other.cases, 12, random)));
  const without = ({ query, expected, borrowedFrom }: Trial) => ({
    query,
    borrowedFrom,
    expected: [],
    allow: sample(names, 14, random).filter((name) => !expected.includes(name)),
  });
  const offTopic = affordable([...elsewhere, ...sample(single, 60, random)].map(without));

  const run = async (skills: Skill[], groups: Trial[][], model?: string, variant = '') => {
    const indexDir = join(cacheDirectory('benchmarks'), set.name + variant);
    const observed = await observe(skills, groups.flat(), { model, indexDir });
    return groups.map(({ length }) => observed.splice(0, length));
  };
  const [asGiven, noTool, small, long, conversations, ownIdle, ownOffTopic] = await run(set.skills, [
    set.cases,
    set.noTool,
    some().map(narrowed),
    inEnglish && isSmall
      ? english(some().slice(0, 20)).map((trial) => narrowedOrNot(padded(trial, random)))
      : [],
    some().map((trial) => narrowedOrNot(converse(trial, single, inEnglish, random))),
    idle.map(narrowedOrNot),
    offTopic,
  ]);
  const [untuned = [], untunedIdle = [], untunedOffTopic = []] =
    inEnglish && isSmall && (!isTeam(set) || set === all.find(isTeam))
      ? await run(
          set.skills,
          [english(some()).map(narrowedOrNot), english(idle).map(narrowedOrNot), english(offTopic)],
          PUBLISHED_ENGLISH_MODEL,
        )
      : [];
  const [taught = [], taughtIdle = [], taughtOffTopic = []] =
    set.feedback.length > 0
      ? await teachAtRandom(set, random, (skills, round) =>
          run(
            skills,
            [some().map(narrowedOrNot), english(idle).map(narrowedOrNot), english(offTopic)],
            undefined,
            `-taught-${round}`,
          ),
        )
      : [];
  return {
    name: set.name,
    family: familyOf(set),
    asGiven,
    varied: [...small, ...long, ...untuned],
    taught,
    conversations,
    idle: [...ownIdle, ...untunedIdle, ...taughtIdle],
    noTool,
    offTopic: [...ownOffTopic, ...untunedOffTopic, ...taughtOffTopic],
  };
}

/** All that owes nothing to a family of sets. */
export function leaveOut(materials: Material[], family: string): Material[] {
  const isKept = ({ borrowedFrom }: Observation) => borrowedFrom !== family;
  return materials
    .filter((material) => material.family !== family)
    .map((material) => ({
      ...material,
      idle: material.idle.filter(isKept),
      offTopic: material.offTopic.filter(isKept),
    }));
}

function padded(trial: Trial, random: Random): Trial {
  const sentences = sample(PADDING, pick([4, 10, 20], random), random);
  sentences.splice(Math.floor(random() * sentences.length), 0, trial.query.replace(/[^.?!]$/, '$&.'));
  return { ...trial, query: sentences.join(' ') };
}

/** A conversation of two turns, whose second signs off, follows up, answers a question, or changes the topic. */
function converse(trial: Case, others: Case[], inEnglish: boolean, random: Random): Trial {
  const language = inEnglish ? 'english' : 'chinese';
  const { telling, asking } = REPLIES[language];
  const after = (opening: string, reply: string, query: string) => ({
    query,
    expected: trial.expected,
    history: [
      { role: 'user', content: opening },
      { role: 'assistant', content: reply },
    ],
  });
  // People seldom walk away from a question.
  const anyReply = pick(random() < 0.08 ? asking : telling, random);
  const [first, ...rest] = readRequest(trial.query).request.clauses.map(({ text }) => text);
  const kind = random();
  if (kind < 0.1)
    return { ...after(trial.query, pick(telling, random), pick(SIGN_OFFS[language], random)), expected: [] };
  if (kind < 0.3)
    return after(trial.query, pick([...telling, ...asking], random), pick(FOLLOW_UPS[language], random));
  if (kind < 0.55 && rest.length > 0) return after(first, asking[0], rest.join(''));
  const isTerse = kind > 0.8 && inEnglish && trial.expected.length === 1;
  return after(pick(others, random).query, anyReply, isTerse ? inWords(trial.expected[0]) : trial.query);
}

/** Rounds in which all skills, or only some, have a few examples, and as `notFor` the requests that keywords mistake for theirs. */
async function teachAtRandom(
  { skills, feedback }: LabelledSet,
  random: Random,
  run: (skills: Skill[], round: number) => Promise<Observation[][]>,
): Promise<Observation[][]> {
  const keywords = new KeywordIndex(skills.map((skill) => documentOf(skill)));
  const mistaken = feedback.flatMap(({ query, expected }) =>
    keywords
      .search(termsOf(query), 2)
      .best.map((position) => ({ name: skills[position].name, query }))
      .filter(({ name }) => !expected.includes(name)),
  );
  const rounds: Observation[][][] = [];
  for (const [round, counts] of [[10], [0, 0, 1, 3, 10], [0, 1, 2, 5], [3, 6]].entries()) {
    const taught = withExamples(skills, feedback).map((skill) => ({
      ...skill,
      examples: sample(skill.examples ?? [], pick(counts, random), random),
      notFor: sample(
        mistaken.filter(({ name }) => name === skill.name),
        round === 0 ? 0 : pick([0, 2, 8], random),
        random,
      ).map(({ query }) => query),
    }));
    rounds.push(await run(taught, round));
  }
  return rounds[0].map((_, group) => rounds.flatMap((groups) => groups[group]));
}
