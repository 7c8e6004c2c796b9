import type { Catalog } from '../catalog/catalog.js';
import type { Skill } from '../catalog/skill.js';
import type { ToolFormat } from '../catalog/tool-definition.js';
import { type Caller, mayRun } from '../common/caller.js';
import { memoByObject } from '../common/memo.js';
import { clip } from '../common/text.js';
import type { Scope } from '../dispatch/scope.js';
import { type RouteRequest, type RouteResult, routeRequest } from '../routing/contract.js';
import type { Router } from '../routing/router.js';
import { type Selected, type Selection, selectTools } from '../routing/select-tools.js';
import { inWords } from '../search/terms.js';

/** Routing as one caller sees it: what they may not run is not there. */
export class Access {
  readonly #permitted = memoByObject((_: Catalog) => new Map<string, string[] | undefined>());
  /** Skills that can be called but are not routed to, such as the fallback. */
  readonly builtIn: Skill[] = [];

  constructor(private readonly router: Router) {}

  find(name: string): Skill | undefined {
    return this.builtIn.find((skill) => skill.name === name) ?? this.router.catalog.find(name);
  }

  skills(caller: Caller): Skill[] {
    return this.router.catalog.skills.filter((skill) => mayRun(caller, skill));
  }

  async route<F extends ToolFormat = 'openai'>(
    request: RouteRequest<F>,
    caller: Caller,
  ): Promise<RouteResult<F>> {
    if (!caller.permissions) return this.router.route(request);
    return this.router.route({ ...request, allow: this.#allow(caller, routeRequest.check(request).allow) });
  }

  async select(selection: Selection, { caller, trace }: Pick<Scope, 'caller' | 'trace'>): Promise<Selected> {
    const selected = await selectTools(this.router, {
      ...selection,
      allow: this.#allow(caller, selection.allow),
      builtIn: this.builtIn,
    });
    if (selected.route) {
      const { candidates, confidence, degraded } = selected.route;
      trace({
        type: 'route',
        query: selected.query,
        candidates: candidates.map(({ name, score }) => ({ name, score })),
        confidence,
        degraded,
      });
    }
    return selected;
  }

  async nearest(name: string, caller: Caller): Promise<string[]> {
    const { candidates } = await this.route({ query: inWords(clip(name, 200)) || 'help', k: 5 }, caller);
    return candidates.map((candidate) => candidate.name);
  }

  #allow(caller: Caller, allow?: readonly string[]): readonly string[] | undefined {
    if (!caller.permissions) return allow;
    const { catalog } = this.router;
    if (allow) return allow.filter((name) => mayRun(caller, catalog.find(name) ?? {}));

    const byPermissions = this.#permitted(catalog);
    const key = JSON.stringify(caller.permissions);
    if (!byPermissions.has(key)) {
      const names = this.skills(caller).map(({ name }) => name);
      byPermissions.set(key, names.length < catalog.skills.length ? names : undefined);
    }
    return byPermissions.get(key);
  }
}
