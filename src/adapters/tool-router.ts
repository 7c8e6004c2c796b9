import type { Report } from '../application/activity.js';
import { partsOf } from '../application/parts.js';
import { globMatcher } from '../catalog/always.js';
import { readOverrides } from '../catalog/overrides.js';
import { FALLBACK_NAME } from '../catalog/skill.js';
import type { Caller } from '../common/caller.js';
import { SkillRouterError } from '../common/errors.js';
import { type JsonObject, toArray } from '../common/json.js';
import { bothEnds } from '../common/text.js';
import type { CallerRouter } from '../conversation/caller-router.js';
import { Catalogs, type GivenTool } from '../conversation/catalogs.js';
import { ownTools, reasonNotToCut } from '../conversation/own-tools.js';
import { requestIn } from '../conversation/select-tools.js';
import { SessionMemory } from '../conversation/session-memory.js';
import { type Found, ToolSession } from '../conversation/tool-session.js';
import { systemPromptIn } from '../providers/turns.js';
import { Expansions } from '../search/expansions.js';
import { TRACED_TEXT_LENGTH } from '../trace/trace.js';
import type { AdapterOptions, Closable } from './options.js';
import { sharedModels } from './shared-models.js';

/** One of a framework's tools. */
export interface FrameworkTool extends GivenTool {
  /** The provider or the framework deals with it, so it is not ranked. */
  isBuiltIn?: boolean;
  /** It stays, whatever is asked. */
  always?: boolean;
}

interface Step {
  tools: readonly FrameworkTool[];
  messages: readonly object[];
  system?: string;
  /** Named by the framework's own setting for a forced call. */
  chosen?: readonly string[];
  signal?: AbortSignal;
}

interface Backing {
  catalogs: Catalogs;
  openTrace(request: JsonObject): Report;
  release(): Promise<void>;
}

const sessions = new SessionMemory();

async function standalone(options: AdapterOptions): Promise<Backing> {
  const { indexDir, onProgress, onWarning, examples = new Map() } = options;
  const overrides = options.overrides ? (await readOverrides(options.overrides)).byName : new Map();
  const rules = { overrides, lessons: examples, always: [], expansions: await Expansions.read(options) };
  const { router, release } = sharedModels(options);
  const catalogs = new Catalogs(router, { rules: () => rules, index: { indexDir, onProgress, onWarning } });
  return { catalogs, openTrace: () => () => {}, release };
}

/** Routes a framework's tools. It keeps nothing of any one run, so runs may overlap. */
export class ToolRouter {
  #isClosed = false;

  private constructor(
    private readonly backing: Backing,
    private readonly options: AdapterOptions,
    private readonly caller: Caller,
  ) {}

  static async open(options: AdapterOptions): Promise<ToolRouter> {
    const { agent, caller = agent?.local ?? { name: 'local' } } = options;
    if (!agent) return new ToolRouter(await standalone(options), options, caller);
    const { catalogs, activity, options: ofAgent } = partsOf(agent);
    const openTrace = (request: JsonObject) => activity.open('adapter', caller, request).report;
    const minTools = options.minTools ?? ofAgent.minTools;
    return new ToolRouter({ catalogs, openTrace, async release() {} }, { ...options, minTools }, caller);
  }

  /** Those that may be offered, as overrides describe them. */
  admit<T extends FrameworkTool>(tools: readonly T[]): T[] {
    if (this.#isClosed) throw new SkillRouterError('closed', 'The adapter is closed.');
    const isAlways = globMatcher(toArray(this.options.always));
    return this.backing.catalogs
      .admit(this.caller, tools)
      .map((tool) => (isAlways(tool.name) ? { ...tool, always: true } : tool));
  }

  /** Embeds these admitted tools, unless that has been done. */
  routerFor(tools: readonly FrameworkTool[]): Promise<CallerRouter> {
    return this.backing.catalogs.given(
      this.caller,
      tools.filter(({ isBuiltIn }) => !isBuiltIn),
    );
  }

  /** The tools that stay, or nothing if the list passes whole. */
  ownTools(tools: readonly FrameworkTool[], system = ''): string[] | undefined {
    const routable = tools.filter(({ isBuiltIn }) => !isBuiltIn);
    const own = ownTools(routable, system);
    return reasonNotToCut({ count: tools.length, routable, own }, this.options.minTools) ? undefined : own;
  }

  /** The names of the tools for the next step. The fallback is among them, unless the list passes whole. */
  async step({ tools: given, messages, system = '', chosen = [], signal }: Step): Promise<string[]> {
    const tools = this.admit(given);
    const report = this.#trace(messages);
    const own = this.ownTools(tools, `${system}\n${systemPromptIn(messages)}`);
    if (!own) return tools.map(({ name }) => name);
    const owner = JSON.stringify([this.caller.name, tools.map(({ name }) => name)]);
    const keep = [...own, ...chosen];
    const session = await sessions.step(await this.routerFor(tools), messages, {
      owner,
      report,
      keep,
      signal,
    });
    return [...tools.filter(({ isBuiltIn }) => isBuiltIn).map(({ name }) => name), ...session.state.offered];
  }

  /** Answers a call to the fallback. The next step sees the call among its messages, and offers what was found. */
  async search(tools: readonly FrameworkTool[], args: unknown): Promise<Found> {
    const router = await this.routerFor(this.admit(tools));
    return new ToolSession(router, this.backing.openTrace({ name: FALLBACK_NAME })).search(args);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    await this.backing.release();
  }

  #trace(messages: readonly object[]): Report {
    return this.backing.openTrace({ message: bothEnds(requestIn(messages).query, TRACED_TEXT_LENGTH) });
  }
}

/** Adds `close` where spreading the object will not copy it. */
export function closable<T extends object>(target: T, close: () => Promise<void>): T & Closable {
  return Object.defineProperties(target, {
    close: { value: close },
    [Symbol.asyncDispose]: { value: close },
  }) as T & Closable;
}
