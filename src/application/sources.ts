import { Catalog } from '../catalog/catalog.js';
import { loadSkills } from '../catalog/load.js';
import { compileWorkflows } from '../workflow/compile.js';
import { type AgentOptions, defaultSkills } from './options.js';

/** Where the application's skills come from, and the catalog that they make together. */
export class Sources {
  readonly #paths: NonNullable<AgentOptions['skills']>;

  constructor(options: AgentOptions) {
    this.#paths = options.skills ?? defaultSkills();
  }

  async load(): Promise<Catalog> {
    return new Catalog(compileWorkflows(await loadSkills(this.#paths)));
  }
}
