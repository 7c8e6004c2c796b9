import { asSchema, type JSONSchema7, jsonSchema, type ModelMessage, type Tool, type ToolSet } from 'ai';
import { fallbackDefinition } from '../catalog/fallback.js';
import { FALLBACK_NAME } from '../catalog/skill.js';
import { mapValues, toArray } from '../common/json.js';
import { textsIn } from '../providers/message.js';
import type { AdapterOptions, Closable } from './options.js';
import { closable, type FrameworkTool, ToolRouter } from './tool-router.js';

export type { AdapterOptions, Closable };

/**
 * What `routeTools` takes.
 * @example
 * const options: RouteToolsOptions = { activeTools: ['get_order', 'list_orders'] };
 */
export interface RouteToolsOptions<Tools extends ToolSet = ToolSet> extends AdapterOptions {
  /** Route within these, and never offer another. Give them here: `prepareStep` overrides the call's own. */
  activeTools?: readonly (keyof Tools & string)[];
  /** The call's system prompt, which AI SDK 6 does not show to `prepareStep`. The tools that it names stay. */
  system?: string;
  /** The call's `toolChoice`, which `prepareStep` is not shown either. The tool that it names stays. */
  toolChoice?: string | { type: 'tool'; toolName: string };
}

/**
 * What `routeTools` gives.
 * @example
 * const routed: RoutedTools<typeof tools> = await routeTools(tools);
 * await routed.close();
 */
export interface RoutedTools<Tools extends ToolSet> extends Closable {
  tools: Tools & { general_fallback: Tool<{ request: string }, string> };
  prepareStep(step: {
    messages: ModelMessage[];
    instructions?: unknown;
  }): Promise<{ activeTools: ((keyof Tools & string) | 'general_fallback')[] }>;
}

/** A tool without `execute` ends the run, as a final answer does. More than this many are run by the client. */
const MAX_ENDINGS = 3;

/** On the tool that the SDK's `toolSearch` makes. */
const SEARCH_MARK = Symbol.for('vercel.ai.toolSearch');

async function readTools(tools: ToolSet, active?: readonly string[]): Promise<FrameworkTool[]> {
  const entries = Object.entries(tools).filter(([name]) => active?.includes(name) ?? true);
  const endings = entries.filter(([, { execute }]) => !execute).length;
  return Promise.all(
    entries.map(async ([name, tool]) => {
      const isBuiltIn =
        tool.type === 'provider' ||
        SEARCH_MARK in tool ||
        ('deferLoading' in tool && Boolean(tool.deferLoading));
      return {
        name,
        isBuiltIn,
        always: !tool.execute && endings <= MAX_ENDINGS,
        description: typeof tool.description === 'string' ? tool.description : undefined,
        parameters: isBuiltIn ? undefined : await asSchema(tool.inputSchema).jsonSchema,
      };
    }),
  );
}

/**
 * Gives `tools` and `prepareStep`, to spread into `generateText`, `streamText` or an agent.
 * @example
 * await generateText({ model, prompt: 'Where is my parcel?', ...(await routeTools(tools)) });
 */
export async function routeTools<Tools extends ToolSet>(
  given: Tools,
  options: RouteToolsOptions<Tools> = {},
): Promise<RoutedTools<Tools>> {
  const { activeTools, system = '', toolChoice } = options;
  const list = await readTools(given, activeTools);
  const router = await ToolRouter.open(options);
  const admitted = router.admit(list);
  try {
    if (router.ownTools(admitted)) await router.routerFor(admitted);
  } catch (error) {
    await router.close();
    throw error;
  }

  const fallback: Tool<{ request: string }, string> = {
    description: fallbackDefinition.description,
    inputSchema: jsonSchema(fallbackDefinition.parameters as unknown as JSONSchema7),
    execute: async (args) => (await router.search(list, args)).text,
  };
  const descriptions = new Map(admitted.map(({ name, description }) => [name, description]));
  const described = mapValues(given, (tool, name) => {
    const description = descriptions.get(name) ?? tool.description;
    return description === tool.description ? tool : { ...tool, description };
  });
  const routed: Omit<RoutedTools<Tools>, 'close'> = {
    tools: { [FALLBACK_NAME]: fallback, ...(described as Tools) },
    async prepareStep({ messages, instructions }) {
      const prompt = toArray(instructions).flatMap((part) =>
        textsIn((part as { content?: unknown }).content ?? part),
      );
      const chosen = typeof toolChoice === 'object' ? [toolChoice.toolName] : [];
      return {
        activeTools: await router.step({
          tools: list,
          messages,
          chosen,
          system: [system, ...prompt].join('\n'),
        }),
      };
    },
  };
  return closable(routed, () => router.close());
}

/**
 * The `search` of AI SDK 7's `toolSearch`.
 * @example
 * const search: ToolSearch = searchTools();
 * await search({ query: 'refund', tools: [{ name: 'create_refund' }] });
 */
export interface ToolSearch extends Closable {
  /** Gives the names of the tools that fit, best first. */
  (request: { query: string; tools: readonly { name: string; description?: string }[] }): Promise<string[]>;
}

/**
 * Makes the router the search behind `toolSearch`. With `tools`, it also reads their arguments, which helps.
 * @example
 * const withSearch = { ...tools, search: toolSearch({ search: searchTools({ tools }) }) };
 */
export function searchTools(options: AdapterOptions & { tools?: ToolSet } = {}): ToolSearch {
  const opening = ToolRouter.open(options);
  opening.catch(() => undefined);
  const search = async ({ query, tools }: Parameters<ToolSearch>[0]) => {
    const schemaOf = async (name: string) =>
      options.tools?.[name] && asSchema(options.tools[name].inputSchema).jsonSchema;
    const list = await Promise.all(
      tools.map(async (tool) => ({ ...tool, parameters: await schemaOf(tool.name) })),
    );
    return (await (await opening).search(list, { request: query })).found;
  };
  return closable(search, async () => (await opening).close());
}
