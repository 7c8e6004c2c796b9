import { Catalog } from '../../catalog/catalog.js';
import { parameterSchema, propertiesOf } from '../../catalog/normalise-schema.js';
import type { Skill } from '../../catalog/skill.js';
import { mapConcurrently } from '../../common/concurrency.js';
import { SkillRouterError } from '../../common/errors.js';
import { ellipsis } from '../../common/text.js';
import { IndexedRouter } from '../../routing/indexed-router.js';
import { readRequest } from '../../routing/reading.js';
import { type Fault, firstSentence } from './definitions.js';

export type SkillFault = Fault & { skill: string };

/** A rival with this much of a skill's own probability, for that skill's own description, is confused with it. */
const RIVAL_SHARE = 0.4;
/** With less than this much of the winner's probability, a skill has clearly lost. */
const LOST_SHARE = 0.2;
const CONCURRENT_REQUESTS = 4;

async function rankByMerit(router: IndexedRouter, query: string) {
  const { ranked, degraded } = await router.rank({ ...readRequest(query), ignoresNames: true });
  if (degraded)
    throw new SkillRouterError(
      'model_unavailable',
      `The catalog cannot be checked without its model. ${degraded}`,
    );
  return ranked.map(({ document, probability }) => ({ skill: document.skill, probability }));
}

export async function confusedPairs(router: IndexedRouter): Promise<SkillFault[]> {
  const fieldsOf = (skill: Skill) =>
    Object.keys(propertiesOf(parameterSchema(skill)))
      .sort()
      .join();
  const pairs = await mapConcurrently(router.catalog.skills, CONCURRENT_REQUESTS, async (skill) => {
    const ranked = await rankByMerit(router, firstSentence(skill.description ?? '') || skill.name);
    const own = ranked.find((entry) => entry.skill === skill)?.probability ?? 0;
    const rival = ranked.find((entry) => entry.skill !== skill);
    return rival && rival.probability >= own * RIVAL_SHARE ? [[skill, rival.skill]] : [];
  });
  const distinct = new Map(
    pairs.flat().map((pair) => [
      pair
        .map(({ name }) => name)
        .sort()
        .join(' '),
      pair,
    ]),
  );
  return [...distinct.values()].map(([skill, rival]) => ({
    skill: skill.name,
    rule: 'confused-pair',
    message: `The router confuses it with ${rival.name}.`,
    mend:
      fieldsOf(skill) === fieldsOf(rival)
        ? 'They take the same fields, so merge them, unless their descriptions can say how they differ.'
        : 'Separate them: say in each description when the other applies, and give each examples and "notFor".',
  }));
}

/** An example in the index always finds itself, so each half of them is tried with only the other half indexed. */
export async function unreachedSkills(router: IndexedRouter): Promise<SkillFault[]> {
  const strays = new Map<string, string[]>();
  const { entries, skills } = router.catalog;
  for (const half of skills.some(({ examples }) => examples?.length) ? [0, 1] : []) {
    const examplesIn = ({ examples = [] }: Skill, part: number) =>
      examples.filter((_, at) => at % 2 === part);
    const indexer = router.indexer.sibling();
    await indexer.update({
      catalog: new Catalog(
        entries.map((entry) => ({
          ...entry,
          skill: { ...entry.skill, examples: examplesIn(entry.skill, 1 - half) },
        })),
      ),
    });
    const trials = skills.flatMap((skill) =>
      examplesIn(skill, half).map((example) => ({ name: skill.name, example })),
    );
    await mapConcurrently(trials, CONCURRENT_REQUESTS, async ({ name, example }) => {
      const ranked = await rankByMerit(new IndexedRouter(indexer), example);
      const [{ skill: winner, probability }] = ranked;
      if ((ranked.find(({ skill }) => skill.name === name)?.probability ?? 0) < probability * LOST_SHARE)
        strays.set(name, [...(strays.get(name) ?? []), `"${ellipsis(example, 60)}" goes to ${winner.name}`]);
    });
  }
  return skills
    .filter(
      ({ name, examples = [] }) => strays.has(name) && (strays.get(name)?.length ?? 0) >= examples.length / 2,
    )
    .map(({ name }) => ({
      skill: name,
      rule: 'examples-unreached',
      message: `Half or more of its examples reach it only by being indexed: ${strays.get(name)?.sort().slice(0, 2).join('; ')}.`,
      mend: 'Put what they ask for in the description, or move them to the skill that they fit.',
    }));
}
