import type { Caller } from '../common/caller.js';
import { SkillRouterError } from '../common/errors.js';
import { Queue } from '../common/queue.js';
import { objectSchema, Shape } from '../common/shape.js';
import type { LessonsBySkill } from '../routing/indexer.js';
import type { Router } from '../routing/router.js';
import type { Lesson, LessonStore } from '../store/lessons.js';

export interface NewLesson {
  query: string;
  skill: string;
}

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
    private readonly router: Router,
    readonly store: LessonStore,
    applied: readonly Lesson[],
  ) {
    this.#applied = idsOf(applied);
  }

  async teach(given: NewLesson, caller: Caller): Promise<Lesson> {
    const { query, skill: name } = lessonRequest.check(given);
    const skill = this.router.catalog.get(name);
    const lesson = await this.store.add({
      skill: skill.name,
      query: query.replaceAll('\0', ' ').trim(),
      caller: caller.name,
    });
    await this.#sync();
    return lesson;
  }

  async forget(id: string): Promise<Lesson> {
    const lesson = await this.store.remove(id);
    if (!lesson) throw new SkillRouterError('not_found', `No taught example has the id "${id}".`);
    await this.#sync();
    return lesson;
  }

  async close(): Promise<void> {
    clearInterval(this.#poll);
    await this.#syncs.idle();
  }

  #sync(): Promise<void> {
    return this.#syncs.run(async () => {
      const lessons = await this.store.list();
      if (idsOf(lessons) === this.#applied) return;
      await this.router.indexer.update({ examples: bySkill(lessons) });
      this.#applied = idsOf(lessons);
    });
  }
}
