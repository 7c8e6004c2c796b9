import { Catalog } from '../catalog/catalog.js';
import { loadSkills, type SkillSource } from '../catalog/load.js';
import type { Skill } from '../catalog/skill.js';
import { type ToolFormat, toolDefinition } from '../catalog/tool-definition.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { clip } from '../common/text.js';
import { type RouteRequest, type RouteResult, routeRequest } from './contract.js';
import { fallbackDefinition } from './fallback.js';
import { Indexer, type IndexerOptions, type IndexReport } from './indexer.js';
import { readTurns } from './messages.js';
import { rank } from './rank.js';
import { cut, withRequired } from './shortlist.js';

export interface RouterOptions extends IndexerOptions {
  /** Skills, tool definitions in any provider's shape, or paths of files and folders. */
  skills: SkillSource | readonly SkillSource[];
}

const NO_MATCH_BELOW = 0.2;

export class Router {
  constructor(readonly indexer: Indexer) {}

  get catalog(): Catalog {
    return this.indexer.snapshot.catalog;
  }

  async route<F extends ToolFormat = 'openai'>(request: RouteRequest<F>): Promise<RouteResult<F>> {
    const { query, history = [], k, allow, format = 'openai' } = routeRequest.check(request);
    if (this.indexer.isClosed) throw new SkillRouterError('closed', 'The router is closed.');
    const { snapshot } = this.indexer;
    const find = this.finder(allow);
    const pool = snapshot.pool(allow);

    let degraded: string | undefined;
    const semantic = await this.indexer
      .vectors(snapshot)
      .then(async ({ embedder, index }) => {
        const parts = query.length > 1000 ? [clip(query, 500), query.slice(-500)] : [query];
        return { search: pool.searchIn(index), vector: (await embedder.embedRequest(parts)).whole };
      })
      .catch((error: unknown) => {
        degraded = `Ranked by keywords alone. ${messageOf(error)}`;
        return undefined;
      });

    const { ranked, confidence } = rank(
      pool,
      { query, history: readTurns(history), count: k ?? 0 },
      semantic,
    );
    // Keywords alone cannot tell that nothing fits.
    const noMatch = ranked.length === 0 || (!degraded && confidence < NO_MATCH_BELOW);
    const shortlist = cut(ranked, k ?? (noMatch ? 0 : undefined));
    const offered = withRequired(
      shortlist.map(({ document }) => document.skill),
      find,
    );
    return {
      candidates: shortlist.map(({ document: { skill }, probability }) => ({
        name: skill.name,
        description: skill.description ?? '',
        score: probability,
      })),
      fallback: { name: fallbackDefinition.name, description: fallbackDefinition.description },
      tools: [...offered, fallbackDefinition].map((skill) => toolDefinition(skill, format as F)),
      confidence,
      noMatch,
      ...(degraded && { degraded }),
    };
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
  async update(skills: RouterOptions['skills']): Promise<IndexReport> {
    return this.indexer.update(new Catalog(await loadSkills(skills)));
  }

  close(): Promise<void> {
    return this.indexer.close();
  }
}

export async function createRouter({ skills, ...options }: RouterOptions): Promise<Router> {
  if (skills === undefined) throw new SkillRouterError('invalid_config', 'createRouter needs "skills".');
  const router = new Router(new Indexer(options));
  try {
    await router.update(skills);
    return router;
  } catch (error) {
    await router.close();
    throw error;
  }
}
