import { FALLBACK_NAME } from '../catalog/skill.js';
import { toolDefinition } from '../catalog/tool-definition.js';
import type { ToolCall } from '../chat/llm/protocol.js';
import { isObject, type JsonObject, toArray } from '../common/json.js';
import { parseArguments } from '../dispatch/parse.js';
import { fallbackDefinition, summarizeFallback } from '../routing/fallback.js';
import type { GivenTool } from '../routing/given-catalogs.js';
import type { Conversing, ToolSelector } from '../routing/tool-selector.js';
import type { Dialect } from './dialect.js';

/** A function tool's definition, in either shape. Other kinds, such as a provider's own, are never cut. */
export function functionOf(tool: unknown): GivenTool | undefined {
  const definition =
    isObject(tool) && tool.type === 'function' && (isObject(tool.function) ? tool.function : tool);
  return definition && typeof definition.name === 'string'
    ? (definition as JsonObject & GivenTool)
    : undefined;
}

function namedBy(choice: unknown): string[] {
  if (!isObject(choice)) return [];
  const allowed = (isObject(choice.allowed_tools) ? choice.allowed_tools : choice).tools;
  return [choice, ...toArray(allowed)].flatMap((tool) => functionOf(tool)?.name ?? []);
}

function requestIn(call: ToolCall): unknown {
  try {
    return parseArguments(call.function.arguments).request;
  } catch {
    return undefined;
  }
}

/** One request's shortlist, which grows if the model calls the fallback. */
export class Cut {
  offered: string[] = [];
  readonly #messages: JsonObject[];

  constructor(
    private readonly selector: ToolSelector,
    private readonly dialect: Dialect,
    private readonly body: JsonObject,
    private readonly conversing: Conversing,
  ) {
    this.#messages = dialect.messagesOf(body);
  }

  /** Resolves to why the request should keep all its tools, if it should. */
  async choose(found: string[] = []): Promise<string | undefined> {
    const offered = this.offered.length > 0 ? this.offered : this.conversing.offered;
    const include = [...namedBy(this.body.tool_choice), ...found];
    const { skills, route } = await this.selector.select(this.#messages, {
      ...this.conversing,
      offered,
      include,
    });
    this.offered = skills.map(({ name }) => name);
    if (route?.degraded) return 'model unavailable';
    return route || offered ? undefined : 'no user text';
  }

  /** The client's own definitions, untouched. */
  tools({ withFallback }: { withFallback: boolean }): unknown[] {
    const all = toArray(this.body.tools);
    const byName = new Map<string | undefined, unknown>(all.map((tool) => [functionOf(tool)?.name, tool]));
    if (withFallback) byName.set(FALLBACK_NAME, toolDefinition(fallbackDefinition, this.dialect.format));
    return [
      ...all.filter((tool) => !functionOf(tool)),
      ...this.offered.flatMap((name) => byName.get(name) ?? []),
    ];
  }

  /** Answers a call to the fallback, and offers what it finds. */
  async resolve(call: ToolCall): Promise<JsonObject> {
    const result = await this.selector.search(requestIn(call), this.#messages, {
      ...this.conversing,
      offered: this.offered,
    });
    await this.choose(result.found.map(({ name }) => name));
    return this.dialect.resultOf(call, summarizeFallback(result));
  }
}
