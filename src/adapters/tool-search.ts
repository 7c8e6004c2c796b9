import type { Skill } from '../catalog/skill.js';
import { ToolSession } from '../conversation/tool-session.js';
import type { NativeSearch } from '../providers/provider.js';
import type { ToolShapes } from '../providers/tool-definition.js';
import type { Router } from '../routing/router.js';
import { providerFor, type ResultMessages, readReply } from './formats.js';

/**
 * The router as the search behind a provider's own way of loading tools, for a loop that runs its tools itself.
 * @example
 * const search: NativeToolSearch<'responses'> = createToolSearch(router, { format: 'responses' });
 * messages.push(...(await search.answer(reply)));
 */
export interface NativeToolSearch<F extends 'anthropic' | 'responses'> {
  /** Send these with every request. The model sees only the search, and the skills that are `always` offered. */
  tools: ToolShapes[F][];
  /** What to append for a reply's searches: nothing, if it made none. Its other calls are yours to answer. */
  answer(reply: object): Promise<ResultMessages[F][]>;
}

/**
 * It keeps no state, so one serves all conversations. Make it again after the catalog has changed.
 * @example
 * const { tools, answer } = createToolSearch(router, { format: 'anthropic' });
 */
export function createToolSearch<F extends 'anthropic' | 'responses'>(
  router: Router,
  { format }: { format: F },
): NativeToolSearch<F> {
  const provider = providerFor(format, { searchesNatively: true });
  const native = provider.nativeSearch as NativeSearch;
  const { skills, always } = router.catalog;
  const define = (some: readonly Skill[]) => some.map(provider.requests.define);
  const byName = new Map(skills.map((skill) => [skill.name, skill]));

  return {
    tools: native.tools(define(always), () =>
      define(skills.filter((skill) => !skill.always)),
    ) as ToolShapes[F][],
    async answer(reply) {
      const searches = readReply(provider, reply).calls.filter(({ name }) => name === native.name);
      const answers = searches.map(async ({ id, arguments: args }) => {
        const session = new ToolSession(router, undefined, { offered: always.map(({ name }) => name) });
        const { text, added } = await session.search(args);
        return [native.answer(id, text, define(added.flatMap((name) => byName.get(name) ?? [])))];
      });
      return provider.messages.join(await Promise.all(answers)) as ResultMessages[F][];
    },
  };
}
