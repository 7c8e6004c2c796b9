import type { Caller } from '../common/caller.js';
import { SkillRouterError } from '../common/errors.js';
import { Queue } from '../common/queue.js';
import { objectSchema, Shape } from '../common/shape.js';
import type { IndexedRouter } from '../routing/indexed-router.js';
import type { LessonsBySkill } from '../routing/indexer.js';
import type { LessonStore } from '../store/lessons.js';
import type { MisrouteStore } from '../store/misroutes.js';
import type { ProxiedToolStore } from '../store/proxied-tools.js';
import type { Lesson, Misroute } from './contract.js';

type NewLesson = Pick<Lesson, 'query' | 'skill'>;

export const lessonRequest = new Shape<NewLesson>(
  'The request',
  objectSchema(
    {
      query: { type: 'string', maxLength: 10_000, pattern: '\\S' },
      skill: { type: 'string', maxLength: 1024 },
    },
    ['query', 'skill'],
  ),
);

/** How soon what another process was taught takes effect in this one. */
const POLL_MS = 1000;

export function bySkill(lessons: readonly Lesson[]): LessonsBySkill {
  const examples = new Map<string, string[]>();
  for (const { skill, query } of lessons) examples.set(skill, [...(examples.get(skill) ?? []), query]);
  return examples;
}

const idsOf = (lessons: readonly Lesson[]) => lessons.map(({ id }) => id).join();

/** Keeps the router's taught examples the same as the store's. */
export class Teacher {
  readonly #syncs = new Queue();
  // While the store is down, routing goes on with what it has.
  readonly #poll = setInterval(
    () => this.#syncs.length > 0 || this.#sync().catch(() => undefined),
    POLL_MS,
  ).unref();
  #applied: string;

  constructor(
    private readonly router: IndexedRouter,
    private readonly stores: {
      lessons: LessonStore;
      misroutes: MisrouteStore;
      proxiedTools: ProxiedToolStore;
    },
    applied: readonly Lesson[],
  ) {
    this.#applied = idsOf(applied);
  }

  async teach(given: NewLesson, caller: Caller): Promise<Lesson> {
    const { query, skill: name } = lessonRequest.check(given);
    const { catalog } = this.router;
    const isGiven = !catalog.find(name) && (await this.#givenNames()).has(name);
    const lesson = await this.stores.lessons.add({
      skill: isGiven ? name : catalog.get(name).name,
      query: query.replaceAll('\0', ' ').trim(),
      caller: caller.name,
    });
    await this.#sync();
    return lesson;
  }

  async forget(id: string): Promise<Lesson> {
    const lesson = await this.stores.lessons.remove(id);
    if (!lesson) throw new SkillRouterError('not_found', `No taught example has the id "${id}".`);
    await this.#sync();
    return lesson;
  }

  lessons(): Promise<Lesson[]> {
    return this.stores.lessons.list();
  }

  async misroutes(): Promise<Misroute[]> {
    const found = (await this.stores.misroutes.list()).map((misroute) => ({
      ...misroute,
      source: 'fallback' as const,
    }));
    const lessons = await this.stores.lessons.list();
    const taught = lessons.map(({ id, query, skill }) => ({ id, query, skill, source: 'teach' as const }));
    const given = await this.#givenNames();
    return [...found, ...taught]
      .filter(({ skill }) => this.router.catalog.find(skill) || given.has(skill))
      .map(({ skill, ...rest }) => ({ ...rest, expected: [skill] }));
  }

  async close(): Promise<void> {
    clearInterval(this.#poll);
    await this.#syncs.idle();
  }

  /** Tools that came with requests can be taught too. */
  async #givenNames(): Promise<Set<string>> {
    const lists = await this.stores.proxiedTools.list();
    return new Set(lists.flatMap(({ tools }) => tools.map(({ name }) => name)));
  }

  #sync(): Promise<void> {
    return this.#syncs.run(async () => {
      const lessons = await this.stores.lessons.list();
      if (idsOf(lessons) === this.#applied) return;
      await this.router.indexer.update({ lessons: bySkill(lessons) });
      this.#applied = idsOf(lessons);
    });
  }
}
