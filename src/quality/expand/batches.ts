import type { Skill } from '../../catalog/skill.js';
import { mapConcurrently } from '../../common/concurrency.js';
import { clip } from '../../common/text.js';
import type { IndexedRouter } from '../../routing/indexed-router.js';
import { inWords } from '../../search/terms.js';

/** Their examples come to about 1,000 tokens, which any model can write in one reply. */
const SKILLS_PER_REQUEST = 8;
const NEIGHBOURS = 4;
const MAX_RIVALS = 8;
const CONCURRENT_ROUTES = 4;

export interface Batch {
  skills: Skill[];
  /** Look-alikes that are not being asked about, which the examples must not fit. */
  rivals: Skill[];
}

export type Neighbours = ReadonlyMap<Skill, readonly Skill[]>;

/** For each skill, the others that the router would most readily take for it. */
export async function neighboursOf(skills: readonly Skill[], router: IndexedRouter): Promise<Neighbours> {
  const { catalog } = router;
  const found = await mapConcurrently(skills, CONCURRENT_ROUTES, async (skill) => {
    const query = `${inWords(skill.name) || skill.name}: ${clip(skill.description ?? '', 300)}`;
    const { candidates } = await router.route({ query, k: NEIGHBOURS + 1 });
    const others = candidates.flatMap(({ name }) => (name === skill.name ? [] : (catalog.find(name) ?? [])));
    return [skill, others.slice(0, NEIGHBOURS)] as const;
  });
  return new Map(found);
}

/** Fills each batch with whichever skill is most like those already in it. */
export function inBatches(skills: readonly Skill[], neighbours: Neighbours): Batch[] {
  const waiting = new Set(skills);
  const batches: Batch[] = [];
  while (waiting.size > 0) {
    const members: Skill[] = [];
    const likeness = new Map<Skill, number>();
    const nearest = () => [...likeness].sort(([, a], [, b]) => b - a).map(([skill]) => skill);
    while (members.length < SKILLS_PER_REQUEST && waiting.size > 0) {
      const [first] = waiting;
      const next = nearest().find((skill) => waiting.has(skill)) ?? first;
      waiting.delete(next);
      members.push(next);
      for (const [rank, other] of (neighbours.get(next) ?? []).entries())
        likeness.set(other, (likeness.get(other) ?? 0) + 1 / (rank + 1));
    }
    const rivals = nearest().filter((skill) => !members.includes(skill));
    batches.push({ skills: members, rivals: rivals.slice(0, MAX_RIVALS) });
  }
  return batches;
}
