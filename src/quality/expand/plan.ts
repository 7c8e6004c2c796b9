import { Catalog } from '../../catalog/catalog.js';
import type { Skill } from '../../catalog/skill.js';
import { toolName } from '../../catalog/tool-name.js';
import { SkillRouterError } from '../../common/errors.js';
import { didYouMean } from '../../common/text.js';
import { IndexedRouter } from '../../routing/indexed-router.js';
import { descriptionMark, type Expansions, entryName } from '../../search/expansions.js';
import { type Batch, inBatches, neighboursOf } from './batches.js';
import { missingLanguages } from './needs.js';

export interface PlanOptions {
  /** With none, each skill's examples are in the language of its description. */
  languages: readonly string[];
  /** Write again for the stale skills, or for those named. */
  refresh?: boolean | readonly string[];
  proxied: readonly { caller: string; tools: readonly Skill[] }[];
}

/** One request to the LLM. It never holds the tools of two callers. */
export interface Job extends Batch {
  language: string;
  caller?: string;
}

export interface Plan {
  jobs: Job[];
  /** Entries whose description has changed, and which are not to be written again. */
  stale: string[];
}

/** Skills that are routed among themselves: the catalog, or one caller's tools. */
interface Group {
  skills: readonly Skill[];
  caller?: string;
}

/** What there is to ask. The LLM is not asked anything yet. */
export async function planExpansion(router: IndexedRouter, options: PlanOptions): Promise<Plan> {
  const { catalog } = router;
  const { expansions } = router.indexer;
  const { languages, refresh, proxied } = options;
  const groups: Group[] = [
    { skills: catalog.skills },
    ...proxied.map(({ caller, tools }) => ({ caller, skills: distinct(tools) })),
  ];
  if (Array.isArray(refresh)) checkNames(refresh, groups);

  const plan: Plan = { jobs: [], stale: [] };
  for (const { skills, caller } of groups) {
    const byLanguage = new Map<string, Skill[]>();
    for (const skill of skills) {
      const again = languagesToRefresh(skill, caller, expansions, refresh);
      if (again.length === 0 && expansions.staleLanguages(skill, caller).length > 0)
        plan.stale.push(entryName(skill.name, caller));
      const isShared = caller !== undefined && sharesEntry(skill, catalog);
      const missing = isShared ? [] : missingLanguages(skill, expansions, { languages, caller });
      for (const language of new Set([...again, ...missing]))
        byLanguage.set(language, [...(byLanguage.get(language) ?? []), skill]);
    }
    if (byLanguage.size === 0) continue;
    const waiting = [...new Set([...byLanguage.values()].flat())];
    const neighbours = await neighboursOf(
      waiting,
      caller === undefined ? router : await routerOf(skills, router),
    );
    for (const [language, lacking] of byLanguage)
      plan.jobs.push(...inBatches(lacking, neighbours).map((batch) => ({ ...batch, language, caller })));
  }
  return plan;
}

function languagesToRefresh(
  skill: Skill,
  caller: string | undefined,
  expansions: Expansions,
  refresh: PlanOptions['refresh'],
): string[] {
  if (!Array.isArray(refresh)) return refresh ? expansions.staleLanguages(skill, caller) : [];
  if (!refresh.includes(entryName(skill.name, caller))) return [];
  return Object.keys(expansions.entriesOf(skill, caller)[0]?.written ?? {});
}

function checkNames(given: readonly string[], groups: readonly Group[]): void {
  const known = groups.flatMap(({ skills, caller }) => skills.map(({ name }) => entryName(name, caller)));
  const unknown = given.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new SkillRouterError('not_found', `No skill is named "${unknown}".${didYouMean(unknown, known)}`);
}

/** A client's tool that is also a skill of ours has the examples that are written for that. */
function sharesEntry(tool: Skill, catalog: Catalog): boolean {
  const skill = catalog.find(tool.name);
  return (
    skill?.name === tool.name && !skill.examples?.length && descriptionMark(skill) === descriptionMark(tool)
  );
}

/** Tools from different requests may have names that come to the same in `tools`. */
const distinct = (tools: readonly Skill[]) => [
  ...new Map(tools.map((tool) => [toolName(tool.name), tool])).values(),
];

async function routerOf(skills: readonly Skill[], { indexer: base }: IndexedRouter): Promise<IndexedRouter> {
  const indexer = base.sibling();
  await indexer.update({
    catalog: new Catalog(skills.map((skill) => ({ skill, source: () => 'the proxy' }))),
  });
  return new IndexedRouter(indexer);
}
