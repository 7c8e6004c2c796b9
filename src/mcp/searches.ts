import type { Report } from '../application/activity.js';
import type { Parts } from '../application/parts.js';
import { FALLBACK_NAME, type Skill } from '../catalog/skill.js';
import type { Caller } from '../common/caller.js';
import { bothEnds } from '../common/text.js';
import { ToolSession } from '../conversation/tool-session.js';
import { routeEvent, TRACED_TEXT_LENGTH } from '../trace/trace.js';

/** A search that follows a fruitless one this soon is taken for a second try at the same task. */
const RETRY_WITHIN_MS = 60_000;

/**
 * One caller's searches. A host shows us no conversation, so a task is taken to run from a search to the next call.
 * Its first search stands for the user's request, and the later ones for the fallback.
 */
export class Searches {
  #task?: { session: ToolSession; startedAt: number };

  constructor(
    private readonly parts: Pick<Parts, 'catalogs' | 'activity'>,
    private readonly caller: Caller,
  ) {}

  async search(query: string, k?: number): Promise<{ skills: Skill[]; noMatch: boolean; degraded?: string }> {
    const router = this.parts.catalogs.own(this.caller);
    const earlier =
      this.#task && Date.now() - this.#task.startedAt < RETRY_WITHIN_MS ? this.#task.session : undefined;
    const { report } = this.parts.activity.open('mcp', this.caller, {
      message: bothEnds(query, TRACED_TEXT_LENGTH),
    });
    const route = await router.route({ query, k, format: 'mcp' });
    const skills = route.tools.flatMap(({ name }) =>
      name === FALLBACK_NAME ? [] : (router.catalog.find(name) ?? []),
    );
    const offered = skills.map(({ name }) => name);
    report(routeEvent(query, route, offered));

    if (earlier) earlier.noteSearch({ query }, offered);
    else this.#task = { session: this.#sessionFor(query, offered, report), startedAt: Date.now() };
    return { skills, noMatch: route.noMatch, degraded: route.degraded };
  }

  noteCall(skill: string): void {
    this.#task?.session.noteCall(skill);
    this.#task = undefined;
  }

  #sessionFor(query: string, offered: string[], report: Report): ToolSession {
    const messages = [{ role: 'user', content: query }];
    return new ToolSession(this.parts.catalogs.own(this.caller), report, { offered }, messages);
  }
}
