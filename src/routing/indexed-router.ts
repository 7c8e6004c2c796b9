import { mistypedAlways, withAlways } from '../catalog/always.js';
import { Catalog } from '../catalog/catalog.js';
import { fallbackDefinition } from '../catalog/fallback.js';
import { describeFault } from '../catalog/faults.js';
import { SkillLoader } from '../catalog/loader.js';
import { withDistinctNames, withRequirementsMet } from '../catalog/reconcile.js';
import { unlessAborted } from '../common/abort.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { hashOf } from '../common/hash.js';
import { toArray } from '../common/json.js';
import { didYouMean } from '../common/text.js';
import { type ToolFormat, toolDefinition } from '../providers/tool-definition.js';
import { EXAMPLES_FILE } from '../search/expansions.js';
import { checkRouteRequest, MIN_CANDIDATES, type RouteRequest, type RouteResult } from './contract.js';
import type { Indexer, LessonsBySkill } from './indexer.js';
import type { Pool } from './pool.js';
import { explain } from './ranking/explain.js';
import { type Encode, type Ranking, rank } from './ranking/rank.js';
import weights from './ranking/weights.json' with { type: 'json' };
import { type Reading, readRequest, recentTurns } from './reading.js';
import { encodeIn } from './request-encoder.js';
import type { IndexOptions, IndexReport, Router, RouterOptions } from './router.js';
import { finder, listSize, MAX_CANDIDATES, sizeWithin, withRequired } from './shortlist.js';

const LONGEST_KEY = 500;

/** A skill that is left out must not go unnoticed for want of a listener. */
export const warnerOf = ({ onWarning }: IndexOptions) =>
  onWarning ?? ((message: string) => process.emitWarning(message, 'SkillRouterWarning'));

/** A `Router`, with its index and its ranking open to the rest of the package. */
export class IndexedRouter implements Router {
  #loader?: SkillLoader;

  constructor(
    readonly indexer: Indexer,
    private readonly always?: RouterOptions['always'],
  ) {}

  get catalog(): Catalog {
    return this.indexer.snapshot.catalog;
  }

  /** What is remembered of a request serves only the same `caller`. */
  async route<F extends ToolFormat = 'openai'>(
    request: RouteRequest<F>,
    caller = '',
  ): Promise<RouteResult<F>> {
    const { query, history, k, allow, maxTokens, format = 'openai' } = checkRouteRequest(request);
    const find = finder(this.catalog, allow);
    const always = this.catalog.always.filter(({ name }) => find(name));
    const pool = this.indexer.snapshot.pool(allow);
    const { ranked, confidence, degraded } = await unlessAborted(
      () =>
        request.explain
          ? this.rank(readRequest(query, history), pool, k, caller)
          : this.#rankOnce(request, pool, caller),
      request.signal,
    );

    // Keywords alone cannot tell that nothing fits.
    const noMatch = ranked.length === 0 || (!degraded && confidence < weights.noMatchBelow);
    const toolsFor = (size: number) =>
      [
        ...withRequired([...ranked.slice(0, size).map(({ document }) => document.skill), ...always], find),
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
    caller = '',
  ): Promise<Ranking & { degraded?: string }> {
    if (this.indexer.isClosed) throw new SkillRouterError('closed', 'The router is closed.');
    const { snapshot } = this.indexer;
    let degraded: string | undefined;
    const encode: Encode = (phrase) =>
      encodeIn(this.indexer, snapshot, pool, phrase, caller).catch((error: unknown) => {
        degraded = `Ranked by keywords alone. ${messageOf(error)}`;
        return undefined;
      });
    const ranking = await rank(reading, { pool, encode, weights, count: Math.max(count, MAX_CANDIDATES) });
    return { ...ranking, degraded };
  }

  async #rankOnce(
    { query, history = [], k = 0 }: RouteRequest,
    pool: Pool,
    caller: string,
  ): ReturnType<IndexedRouter['rank']> {
    const { rankings } = pool;
    const count = Math.max(k, MAX_CANDIDATES);
    const asked = `${JSON.stringify(caller)} ${count} ${history.length > 0 ? JSON.stringify(recentTurns(history)) : ''}\n${query}`;
    const key = asked.length > LONGEST_KEY ? hashOf(asked) : asked;
    const known = this.indexer.isClosed ? undefined : rankings.get(key);
    if (known) return known;

    const ranking = await this.rank(readRequest(query, history), pool, k, caller);
    const ranked = ranking.ranked
      .slice(0, count)
      .map(({ document, position, probability }) => ({ document, position, probability }));
    if (!ranking.degraded) rankings.set(key, { ranked, confidence: ranking.confidence });
    return ranking;
  }

  async update(skills: RouterOptions['skills'], examples?: LessonsBySkill): Promise<IndexReport> {
    const { options } = this.indexer;
    const onWarning = warnerOf(options);
    this.#loader ??= new SkillLoader({
      excluded: [options.indexDir, options.examplesFile, EXAMPLES_FILE],
      onWarning,
    });
    return this.#loader.load(skills, ({ entries, faults }) => {
      const always = toArray(this.always);
      const usable = withRequirementsMet(withDistinctNames(entries, faults), faults);
      const catalog = new Catalog(withAlways(usable, always), faults);
      const unused = [...unusedExamples(catalog, examples), ...mistypedAlways(usable, always)];
      for (const message of [...faults.map(describeFault), ...unused]) onWarning(message);
      return this.indexer.reload({ catalog, lessons: examples });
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
