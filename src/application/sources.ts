import { Catalog } from '../catalog/catalog.js';
import type { SourcedSkill } from '../catalog/definition.js';
import { loadSkills } from '../catalog/load.js';
import type { McpConnection } from '../catalog/mcp/connection.js';
import type { ServerEvents } from '../catalog/mcp/servers.js';
import { prefixOf } from '../catalog/mcp/tool-skill.js';
import { applyOverrides, type Overrides, readOverrides } from '../catalog/overrides.js';
import { messageOf } from '../common/errors.js';
import { toArray } from '../common/json.js';
import { compileWorkflows } from '../workflow/compile.js';
import { type AgentOptions, defaultSkills } from './options.js';

interface FromFiles {
  entries: SourcedSkill[];
  overrides?: Overrides;
}

/** Where the application's skills come from, and the catalog that they make together. */
export class Sources {
  readonly #paths: NonNullable<AgentOptions['skills']>;
  #fromFiles: FromFiles = { entries: [] };
  #servers: McpConnection[] = [];
  #isStale = false;
  #onChange = () => {
    this.#isStale = true;
  };

  constructor(private readonly options: AgentOptions) {
    this.#paths = options.skills ?? (options.mcp ? [] : defaultSkills());
  }

  async startServers(events: Omit<ServerEvents, 'onChange'>): Promise<void> {
    const files = toArray(this.options.mcp);
    if (files.length === 0) return;
    const { openServers } = await import('../catalog/mcp/servers.js');
    this.#servers = await openServers(files, { ...events, onChange: () => this.#onChange() });
    await Promise.all(this.#servers.map((server) => server.start()));
  }

  /** Reads the files again. If they make no catalog, those read before are kept. */
  async load(): Promise<Catalog> {
    const { overrides } = this.options;
    const fromFiles = {
      entries: await loadSkills(this.#paths),
      overrides: overrides ? await readOverrides(overrides) : undefined,
    };
    const catalog = this.#catalog(fromFiles);
    this.#fromFiles = fromFiles;
    return catalog;
  }

  /** Has `apply` take each catalog that a change in a server's tools makes. */
  watch(apply: (catalog: Catalog) => Promise<unknown>, onWarning: (message: string) => void): void {
    const refresh = async () => apply(this.#catalog(this.#fromFiles));
    this.#onChange = () =>
      void refresh().catch((error: unknown) => onWarning(`Kept the old skills. ${messageOf(error)}`));
    if (this.#isStale) this.#onChange();
  }

  #catalog({ entries: own, overrides }: FromFiles): Catalog {
    this.#isStale = false;
    const entries = [...own, ...this.#servers.flatMap(({ skills }) => skills)];
    const serverOf = (name: string) =>
      this.#servers.find(({ config }) => name.startsWith(prefixOf(config.name)));
    const compiled = compileWorkflows(entries, (name) => serverOf(name)?.skills.length === 0);
    return new Catalog(
      overrides ? applyOverrides(compiled, overrides, (name) => serverOf(name) !== undefined) : compiled,
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.close()));
  }
}
