import { globMatcher } from '../catalog/always.js';
import { Catalog } from '../catalog/catalog.js';
import { readDefinition } from '../catalog/definition.js';
import type { Override } from '../catalog/overrides.js';
import type { Skill } from '../catalog/skill.js';
import { toolName } from '../catalog/tool-name.js';
import { type Caller, mayRun } from '../common/caller.js';
import { memoByObject } from '../common/memo.js';
import type { IndexedRouter } from '../routing/indexed-router.js';
import type { LessonsBySkill, SiblingOptions } from '../routing/indexer.js';
import type { Expansions } from '../search/expansions.js';
import { type CallerRouter, callerRouter } from './caller-router.js';
import { IndexCache } from './index-cache.js';

/** A tool that comes with a request, and that the client runs. */
export interface GivenTool {
  name: string;
  description?: unknown;
  parameters?: unknown;
  /** Its name within its namespace, if it has one. */
  shortName?: string;
}

/** What the operator has said about tools, by their names. */
export interface Rules {
  overrides: ReadonlyMap<string, Override>;
  lessons: LessonsBySkill;
  always: readonly string[];
  expansions: Expansions;
  /** A tool needs the permissions of its namesake here. */
  declared?: Catalog;
}

export interface CatalogsOptions {
  rules(): Rules;
  builtIn?: readonly Skill[];
  index?: SiblingOptions;
  /** Told of each list of tools that is routed. With it, examples are looked up under the caller's name. */
  onList?(caller: string, catalog: Catalog): void;
}

const cacheOf = memoByObject(({ indexer }: IndexedRouter) => new IndexCache(indexer));

/** A client sends `mcp__github__search` for the skill that we call `github__search`. */
const namesOf = ({ name, shortName }: GivenTool) => [name, name.replace(/^mcp__/, ''), shortName ?? name];

const byToolName = memoByObject(
  (bySkill: ReadonlyMap<string, unknown>) =>
    new Map([...bySkill.keys()].map((name) => [toolName(name), name])),
);

function lookUp<T>(bySkill: ReadonlyMap<string, T>, tool: GivenTool): T | undefined {
  if (bySkill.size === 0) return undefined;
  const names = namesOf(tool).map((name) => byToolName(bySkill).get(name) ?? name);
  return bySkill.get(names.find((name) => bySkill.has(name)) ?? '');
}

/** The router for a caller: over our own skills, or over a list of tools. One set of models is under them all. */
export class Catalogs {
  constructor(
    private readonly router: IndexedRouter,
    private readonly options: CatalogsOptions,
  ) {}

  own(caller: Caller): CallerRouter {
    return callerRouter(this.router, caller, this.options.builtIn ?? []);
  }

  /** The tools that the caller may be offered, as overrides describe them. It needs no index. */
  admit<T extends GivenTool>(caller: Caller, tools: readonly T[]): (T & { always?: boolean })[] {
    const { overrides, always, declared } = this.options.rules();
    const isAlways = globMatcher(always);
    return tools.flatMap((tool) => {
      const names = namesOf(tool);
      const override = lookUp(overrides, tool) ?? {};
      const guards = [override, ...names.flatMap((name) => declared?.find(name) ?? [])];
      if (override.disabled || !guards.every((guard) => mayRun(caller, guard))) return [];
      const description = override.description ?? tool.description;
      const stays = override.always || names.some(isAlways);
      return [
        stays || description !== tool.description
          ? { ...tool, description, ...(stays && { always: true }) }
          : tool,
      ];
    });
  }

  /** Resolves when these admitted tools can be routed. */
  async given(caller: Caller, tools: readonly GivenTool[]): Promise<CallerRouter> {
    const { rules, index, onList } = this.options;
    const { overrides, lessons, expansions } = rules();
    const definitions = tools.map((tool) => {
      const { name, description, parameters } = tool;
      const { examples, notFor } = lookUp(overrides, tool) ?? {};
      return { name, description, parameters, examples, notFor, taught: lookUp(lessons, tool) };
    });
    const read = () => {
      const catalog = new Catalog(
        definitions.map((given, at) => readDefinition(given, () => `tools[${at}]`)),
      );
      const written = (skill: Skill) => expansions.of(skill, onList && caller.name);
      const added = catalog.skills.map((skill, at) => [...written(skill), ...(definitions[at].taught ?? [])]);
      return { catalog, lessons: new Map(catalog.skills.map(({ name }, at) => [name, added[at]])) };
    };
    const router = await cacheOf(this.router).routerFor({
      caller: caller.name,
      identity: JSON.stringify([expansions.version, index?.indexDir, definitions]),
      toolCount: tools.length,
      options: index,
      read,
    });
    onList?.(caller.name, router.catalog);
    return { catalog: router.catalog, route: (request) => router.route(request, caller.name) };
  }
}
