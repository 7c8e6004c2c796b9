import type { Catalog } from '../catalog/catalog.js';
import type { Skill } from '../catalog/skill.js';
import { type Caller, mayRun } from '../common/caller.js';
import { memoByObject } from '../common/memo.js';
import { clip } from '../common/text.js';
import { checkRouteRequest } from '../routing/contract.js';
import type { IndexedRouter } from '../routing/indexed-router.js';
import type { Router } from '../routing/router.js';
import { inWords } from '../search/terms.js';

/** Routing as one caller sees it: what they may not run is not there. */
export interface CallerRouter {
  readonly catalog: Pick<Router['catalog'], 'skills' | 'always' | 'find'>;
  route: Router['route'];
}

/** By list of permissions, of which a service has as many as it has keys. */
const permittedIn = memoByObject((_: Catalog) => new Map<string, readonly Skill[]>());

function skillsFor(catalog: Catalog, caller: Caller): readonly Skill[] {
  if (!caller.permissions) return catalog.skills;
  return permittedIn(catalog).getOrInsertComputed(JSON.stringify(caller.permissions), () =>
    catalog.skills.filter((skill) => mayRun(caller, skill)),
  );
}

/** `builtIn` are skills that can be offered but are not routed to. */
export function callerRouter(router: IndexedRouter, caller: Caller, builtIn: readonly Skill[]): CallerRouter {
  const find = (name: string) => {
    const skill = builtIn.find((one) => one.name === name) ?? router.catalog.find(name);
    return skill && mayRun(caller, skill) ? skill : undefined;
  };
  return {
    catalog: {
      get skills() {
        return skillsFor(router.catalog, caller);
      },
      get always() {
        return router.catalog.always.filter((skill) => mayRun(caller, skill));
      },
      find,
    },
    async route(request) {
      const skills = skillsFor(router.catalog, caller);
      if (skills.length === router.catalog.skills.length) return router.route(request, caller.name);
      const allow = checkRouteRequest(request).allow?.filter(find) ?? skills.map(({ name }) => name);
      return router.route({ ...request, allow }, caller.name);
    },
  };
}

/** The skills that a caller who asked for an unknown one may have meant. */
export async function nearestSkills(router: CallerRouter, name: string): Promise<string[]> {
  const { candidates } = await router.route({ query: inWords(clip(name, 200)) || 'help', k: 5 });
  return candidates.map((candidate) => candidate.name);
}
