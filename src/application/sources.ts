import { resolve } from 'node:path';
import { mistypedAlways, withAlways } from '../catalog/always.js';
import { Catalog } from '../catalog/catalog.js';
import type { SourcedSkill } from '../catalog/definition.js';
import { type CatalogFault, describeFault } from '../catalog/faults.js';
import { SkillLoader } from '../catalog/loader.js';
import type { McpConnection } from '../catalog/mcp/connection.js';
import { withServerPermissions } from '../catalog/mcp/permissions.js';
import type { ServerEvents } from '../catalog/mcp/servers.js';
import { prefixOf } from '../catalog/mcp/tool-skill.js';
import { applyOverrides, type Overrides, readOverrides, unmatchedOverrides } from '../catalog/overrides.js';
import { withDistinctNames, withRequirementsMet } from '../catalog/reconcile.js';
import { messageOf } from '../common/errors.js';
import { toArray } from '../common/json.js';
import { packagePath } from '../common/package.js';
import { EXAMPLES_FILE } from '../search/expansions.js';
import { compileWorkflows } from '../workflow/compile.js';
import { type AgentOptions, defaultSkills } from './options.js';

interface FromFiles {
  entries: SourcedSkill[];
  faults: CatalogFault[];
  overrides?: Overrides;
}

const NO_OVERRIDES = new Map();

/** Where the application's skills come from, and the catalog that they make together. */
export class Sources {
  readonly #paths: NonNullable<AgentOptions['skills']>;
  /** The user has given no skills, and these are the package's. */
  readonly areBundled: boolean;
  readonly #loader: SkillLoader;
  #fromFiles: FromFiles = { entries: [], faults: [] };
  #reported = new Set<string>();
  #servers: McpConnection[] = [];
  readonly #configFaults: CatalogFault[] = [];
  #isStale = false;
  #onChange = () => {
    this.#isStale = true;
  };

  constructor(private readonly options: AgentOptions & Required<Pick<AgentOptions, 'onWarning'>>) {
    this.#paths = options.skills ?? (options.mcp ? [] : defaultSkills());
    this.areBundled = !options.skills && resolve(String(this.#paths)) === packagePath('skills');
    const { indexDir, dataDir, overrides, examplesFile, mcp, onWarning } = options;
    const excluded = [indexDir, dataDir, overrides, examplesFile, EXAMPLES_FILE, ...toArray(mcp)];
    this.#loader = new SkillLoader({ excluded, mayBeEmpty: mcp !== undefined, onWarning });
  }

  get overrides(): Overrides['byName'] {
    return this.#fromFiles.overrides?.byName ?? NO_OVERRIDES;
  }

  async startServers(events: Omit<ServerEvents, 'onChange' | 'onFault'>): Promise<void> {
    const files = toArray(this.options.mcp);
    if (files.length === 0) return;
    const { openServers } = await import('../catalog/mcp/servers.js');
    this.#servers = await openServers(files, {
      ...events,
      onChange: () => this.#onChange(),
      onFault: (fault) => this.#configFaults.push(fault),
    });
    await Promise.all(this.#servers.map((server) => server.start()));
  }

  load(): Promise<Catalog> {
    return this.reload((catalog) => catalog);
  }

  /** Reads the files again, and has `apply` take their catalog. If they make none, those read before are kept. */
  reload<T>(apply: (catalog: Catalog) => T | Promise<T>): Promise<T> {
    return this.#loader.load(this.#paths, async ({ entries, faults }) => {
      const { overrides } = this.options;
      const fromFiles = {
        entries,
        faults,
        overrides: overrides ? await readOverrides(overrides) : undefined,
      };
      this.#reported.clear();
      const catalog = this.#catalog(fromFiles);
      this.#fromFiles = fromFiles;
      return apply(catalog);
    });
  }

  /** Has `apply` take each catalog that a change in a server's tools makes. */
  watch(apply: (catalog: Catalog) => Promise<unknown>, onWarning: (message: string) => void): void {
    const refresh = async () => apply(this.#catalog(this.#fromFiles));
    this.#onChange = () =>
      void refresh().catch((error: unknown) => onWarning(`Kept the old skills. ${messageOf(error)}`));
    if (this.#isStale) this.#onChange();
  }

  #catalog({ entries: own, faults: ofFiles, overrides }: FromFiles): Catalog {
    this.#isStale = false;
    const faults = [...ofFiles, ...this.#configFaults, ...this.#servers.flatMap((server) => server.faults)];
    const serverOf = (name: string) =>
      this.#servers.find(({ config }) => name.startsWith(prefixOf(config.name)));
    const isAwaited = (name: string) => serverOf(name)?.skills.length === 0;

    const remote = this.#servers.flatMap(({ skills }) => skills);
    let entries = withWorkflows(withDistinctNames(own, faults, remote), faults, isAwaited);
    entries = withServerPermissions(entries, serverOf);
    if (overrides) {
      const unmatched = unmatchedOverrides(
        entries,
        overrides,
        faults,
        (name) => serverOf(name) !== undefined,
      );
      faults.push(...unmatched.filter(({ skill = '' }) => !isAwaited(skill)));
      entries = applyOverrides(entries, overrides);
    }
    const always = toArray(this.options.always);
    const catalog = new Catalog(withAlways(withRequirementsMet(entries, faults, isAwaited), always), faults);
    this.#report([...faults.map(describeFault), ...mistypedAlways(entries, always)]);
    return catalog;
  }

  /** A server's tools may change often, and what has been said already is not said again for that. */
  #report(warnings: readonly string[]): void {
    const messages = new Set(warnings);
    for (const message of messages) if (!this.#reported.has(message)) this.options.onWarning(message);
    this.#reported = messages;
  }

  async close(): Promise<void> {
    await Promise.all([this.#loader.close(), ...this.#servers.map((server) => server.close())]);
  }
}

/** Makes the workflows run. One that uses a skill which was left out is left out with it. */
function withWorkflows(
  entries: readonly SourcedSkill[],
  faults: CatalogFault[],
  isAwaited: (name: string) => boolean,
): readonly SourcedSkill[] {
  const leftOut = new Set(faults.map(({ skill }) => skill));
  if (leftOut.size > 0) for (const { skill } of entries) leftOut.delete(skill.name);
  return compileWorkflows(entries, (name) => isAwaited(name) || leftOut.has(name)).filter(
    ({ skill, source, uses }) => {
      const missing = uses?.find((name) => leftOut.has(name));
      if (missing === undefined) return true;
      const message = `workflow "${skill.name}" uses "${missing}", and was left out with it.`;
      faults.push({ rule: 'tool-skipped', place: source(), skill: skill.name, message });
      return false;
    },
  );
}
