import { Catalog } from '../catalog/catalog.js';
import { describeFault } from '../catalog/faults.js';
import type { SkillSource } from '../catalog/load.js';
import { SkillLoader } from '../catalog/loader.js';
import { withDistinctNames, withRequirementsMet } from '../catalog/reconcile.js';
import type { Skill } from '../catalog/skill.js';
import { type ToolFormat, toolDefinition } from '../catalog/tool-definition.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { hashOf } from '../common/hash.js';
import { mistypedOptions } from '../common/mistyped.js';
import { didYouMean } from '../common/text.js';
import { EXAMPLES_FILE } from '../search/expansions.js';
import { MIN_CANDIDATES, type RouteRequest, type RouteResult, routeRequest } from './contract.js';
import { fallbackDefinition } from './fallback.js';
import { Indexer, type IndexerOptions, type IndexReport, type LessonsBySkill } from './indexer.js';
import type { Pool } from './pool.js';
import { explain } from './ranking/explain.js';
import { type Encode, type Ranking, rank } from './ranking/rank.js';
import weights from './ranking/weights.json' with { type: 'json' };
import { type Reading, readRequest, recentTurns } from './reading.js';
import { encodeIn } from './request-encoder.js';
import { listSize, MAX_CANDIDATES, sizeWithin, withRequired } from './shortlist.js';

export interface RouterOptions extends IndexerOptions {
  /** Skills, tool definitions in any provider's shape, or paths of files and folders. */
  skills: SkillSource | readonly SkillSource[];
  /** More examples, by skill name, for skills that you cannot edit. */
  examples?: LessonsBySkill;
}

const LONGEST_KEY = 500;

export const INDEXER_OPTIONS: Record<keyof IndexerOptions, boolean> = {
  indexDir: true,
  examplesFile: true,
  model: true,
  multilingualModel: true,
  waitForModel: true,
  onProgress: true,
  onWarning: true,
};
const OPTIONS = [...Object.keys(INDEXER_OPTIONS), 'skills', 'examples'];
const AGENT_ONLY = ['mcp', 'overrides', 'permissions'];

/** A skill that is left out must not go unnoticed for want of a listener. */
const warnerOf = ({ onWarning }: IndexerOptions) =>
  onWarning ?? ((message: string) => process.emitWarning(message, 'SkillRouterWarning'));

export class Router {
  #loader?: SkillLoader;

  constructor(readonly indexer: Indexer) {}

  get catalog(): Catalog {
    return this.indexer.snapshot.catalog;
  }

  async route<F extends ToolFormat = 'openai'>(request: RouteRequest<F>): Promise<RouteResult<F>> {
    const { query, history, k, allow, maxTokens, format = 'openai' } = routeRequest.check(request);
    const find = this.finder(allow);
    const pool = this.indexer.snapshot.pool(allow);
    const { ranked, confidence, degraded } = await (request.explain
      ? this.rank(readRequest(query, history), pool, k)
      : this.#rankOnce(request, pool));

    // Keywords alone cannot tell that nothing fits.
    const noMatch = ranked.length === 0 || (!degraded && confidence < weights.noMatchBelow);
    const toolsFor = (size: number) =>
      [
        ...withRequired(
          ranked.slice(0, size).map(({ document }) => document.skill),
          find,
        ),
        fallbackDefinition,
      ].map((skill) => toolDefinition(skill, format as F));
    const wanted = Math.max(MIN_CANDIDATES, k ?? listSize(ranked, weights.worthOffering, noMatch));
    const size = maxTokens === undefined ? wanted : sizeWithin(maxTokens, wanted, toolsFor);
    return {
      candidates: ranked.slice(0, size).map((entry) => ({
        name: entry.document.skill.name,
        description: entry.document.skill.description ?? '',
        score: entry.probability,
        ...(request.explain && { evidence: explain(entry) }),
      })),
      fallback: { name: fallbackDefinition.name, description: fallbackDefinition.description },
      tools: toolsFor(size),
      confidence,
      noMatch,
      ...(degraded && { degraded }),
    };
  }

  /** The ranking that `route` cuts its list from. */
  async rank(
    reading: Reading,
    pool = this.indexer.snapshot.pool(),
    count = 0,
  ): Promise<Ranking & { degraded?: string }> {
    if (this.indexer.isClosed) throw new SkillRouterError('closed', 'The router is closed.');
    const { snapshot } = this.indexer;
    let degraded: string | undefined;
    const encode: Encode = (phrase) =>
      encodeIn(this.indexer, snapshot, pool, phrase).catch((error: unknown) => {
        degraded = `Ranked by keywords alone. ${messageOf(error)}`;
        return undefined;
      });
    const ranking = await rank(reading, { pool, encode, weights, count: Math.max(count, MAX_CANDIDATES) });
    return { ...ranking, degraded };
  }

  async #rankOnce({ query, history = [], k = 0 }: RouteRequest, pool: Pool): ReturnType<Router['rank']> {
    const { rankings } = pool;
    const count = Math.max(k, MAX_CANDIDATES);
    const asked = `${count} ${history.length > 0 ? JSON.stringify(recentTurns(history)) : ''}\n${query}`;
    const key = asked.length > LONGEST_KEY ? hashOf(asked) : asked;
    const known = this.indexer.isClosed ? undefined : rankings.get(key);
    if (known) return known;

    const ranking = await this.rank(readRequest(query, history), pool, k);
    const ranked = ranking.ranked
      .slice(0, count)
      .map(({ document, position, probability }) => ({ document, position, probability }));
    if (!ranking.degraded) rankings.set(key, { ranked, confidence: ranking.confidence });
    return ranking;
  }

  /** Looks skills up, by their own names or those in `tools`, in the catalog as it is now. */
  finder(allow?: readonly string[]): (name: string) => Skill | undefined {
    const { catalog } = this;
    let allowed: Set<Skill | undefined> | undefined;
    return (name) => {
      allowed ??= allow && new Set(allow.map((allowedName) => catalog.find(allowedName)));
      const skill = catalog.find(name);
      return !allowed || allowed.has(skill) ? skill : undefined;
    };
  }

  /** Replaces the catalog. Requests go on meanwhile, and a failure leaves the old one in place. */
  async update(skills: RouterOptions['skills'], examples?: LessonsBySkill): Promise<IndexReport> {
    const { options } = this.indexer;
    const onWarning = warnerOf(options);
    this.#loader ??= new SkillLoader({
      excluded: [options.indexDir, options.examplesFile, EXAMPLES_FILE],
      onWarning,
    });
    return this.#loader.load(skills, ({ entries, faults }) => {
      const catalog = new Catalog(withRequirementsMet(withDistinctNames(entries, faults), faults), faults);
      for (const message of [...faults.map(describeFault), ...unusedExamples(catalog, examples)])
        onWarning(message);
      return this.indexer.reload({ catalog, examples });
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.indexer.close(), this.#loader?.close()]);
  }
}

function unusedExamples(catalog: Catalog, examples?: LessonsBySkill): string[] {
  const unknown = [...(examples?.keys() ?? [])].filter((name) => catalog.find(name)?.name !== name);
  const names = unknown.length > 0 ? catalog.skills.map(({ name }) => name) : [];
  return unknown.map((name) => `examples: no skill is named "${name}".${didYouMean(name, names)}`);
}

export async function createRouter({ skills, examples, ...options }: RouterOptions): Promise<Router> {
  const ignored = [
    ...mistypedOptions('createRouter', options, OPTIONS),
    ...AGENT_ONLY.filter((key) => key in options).map(
      (key) => `createRouter has no option "${key}", so it was ignored. createAgent has it.`,
    ),
  ];
  for (const message of ignored) warnerOf(options)(message);
  if (skills === undefined) throw new SkillRouterError('invalid_config', 'createRouter needs "skills".');
  return start(options, (router) => router.update(skills, examples));
}

export function openRouter(
  load: () => Promise<Catalog>,
  { examples, ...options }: Omit<RouterOptions, 'skills'>,
): Promise<Router> {
  return start(options, async ({ indexer }) => indexer.reload({ catalog: await load(), examples }));
}

async function start(options: IndexerOptions, fill: (router: Router) => Promise<unknown>): Promise<Router> {
  const router = new Router(new Indexer(options));
  try {
    await router.indexer.preload();
    await fill(router);
    return router;
  } catch (error) {
    await router.close();
    throw error;
  }
}
