import type { SkillCatalog } from '../catalog/catalog.js';
import type { SkillSource } from '../catalog/load.js';
import type { Progress } from '../embedding/embedder.js';
import type { ModelSource } from '../embedding/model.js';
import type { ToolFormat } from '../providers/tool-definition.js';
import type { RouteRequest, RouteResult } from './contract.js';

/**
 * Settings for the models and the index.
 * @example
 * const options: IndexOptions = { indexDir: 'index', onWarning: console.warn };
 */
export interface IndexOptions {
  /** Where the index is kept between runs. Left out, it lives in memory. */
  indexDir?: string;
  /** The YAML file that `reindex --expand` writes. @default the copy that `reindex` left in `indexDir`, if any */
  examplesFile?: string;
  /** The embedding model: a hub name, a folder, or `{baseURL, model, apiKey}` of an endpoint. */
  model?: ModelSource;
  /** The model for all but English requests over an English catalog. It defaults to `model`, if that is set. */
  multilingualModel?: ModelSource;
  /** While the multilingual model loads, wait for it, or answer from keywords. @default true */
  waitForModel?: boolean;
  /** Called as models download and skills are embedded. It must not throw. */
  onProgress?: (progress: Progress) => void;
  /** Called when routing carries on despite a fault, such as a model that cannot be had. It must not throw. */
  onWarning?: (message: string) => void;
}

/**
 * What `createRouter` takes.
 * @example
 * const options: RouterOptions = { skills: 'tools.json', always: ['ask_user'] };
 */
export interface RouterOptions extends IndexOptions {
  /** Skills, tool definitions in any provider's shape, or paths of files and folders. */
  skills: SkillSource | readonly SkillSource[];
  /** More examples, by skill name, for skills that you cannot edit. */
  examples?: ReadonlyMap<string, readonly string[]>;
  /** Names of skills that are in `tools` on every step. `*` stands for any text. */
  always?: string | readonly string[];
}

/**
 * What loading a catalog did.
 * @example
 * const { skills, embedded }: IndexReport = await router.update('tools.json');
 */
export interface IndexReport {
  skills: number;
  /** How many texts had to be embedded. */
  embedded: number;
  /** What kept the index from being built or saved. */
  faults: string[];
  /** With `indexDir`, these say how the skills differ from the last time. */
  added?: string[];
  changed?: string[];
  removed?: string[];
  unchanged?: number;
}

/**
 * Shortlists skills. It loads no database, server or LLM client.
 * @example
 * const router: Router = await createRouter({ skills: 'tools.json' });
 * const { tools } = await router.route({ query: 'email the contract to Sam' });
 */
export interface Router {
  /** The skills as they are now. */
  readonly catalog: SkillCatalog;
  route<F extends ToolFormat = 'openai'>(request: RouteRequest<F>): Promise<RouteResult<F>>;
  /** Replaces the catalog. Requests go on meanwhile, and a failure leaves the old one in place. */
  update(skills: RouterOptions['skills'], examples?: RouterOptions['examples']): Promise<IndexReport>;
  /** Stops the models' threads. */
  close(): Promise<void>;
}
