import { isLangChainTool } from '@langchain/core/utils/function_calling';
import { toJsonSchema } from '@langchain/core/utils/json_schema';
import { type BaseMessage, createMiddleware, type ToolRuntime, tool } from 'langchain';
import { FALLBACK_NAME } from '../catalog/skill.js';
import { fallbackDefinition, summarizeFallback } from '../routing/fallback.js';
import { GivenCatalogs } from '../routing/given-catalogs.js';
import { Indexer, type IndexerOptions } from '../routing/indexer.js';
import type { ToolSelector } from '../routing/tool-selector.js';
import { Expansions } from '../search/expansions.js';

const ROLES: Record<string, string> = { human: 'user', ai: 'assistant' };

const plain = (messages: BaseMessage[]) =>
  messages.map((message) => ({
    role: ROLES[message.type],
    content: message.content,
    tool_calls: 'tool_calls' in message ? message.tool_calls : undefined,
  }));

/** Middleware for `createAgent`: each model call gets the shortlist of the agent's tools. */
export function routeToolsMiddleware(options: Omit<IndexerOptions, 'indexDir'> = {}) {
  const catalogs = new GivenCatalogs(new Indexer(options));
  let expansions: Expansions | undefined;
  let selector: ToolSelector | undefined;

  const { parameters, ...named } = fallbackDefinition;
  const fallback = tool(
    async (args: unknown, { state }: ToolRuntime<{ messages: BaseMessage[] }>) =>
      summarizeFallback(
        (await selector?.search((args as { request?: string }).request, plain(state.messages))) ?? {
          found: [],
        },
      ),
    { ...named, schema: JSON.parse(JSON.stringify(parameters)) as { type: 'object' } },
  );

  return createMiddleware({
    name: 'SkillRouter',
    tools: [fallback],
    async wrapModelCall(request, handler) {
      const own = request.tools.filter((given) => isLangChainTool(given));
      const definitions = own
        .filter(({ name }) => name !== FALLBACK_NAME)
        .map(({ name, description, schema }) => ({ name, description, parameters: toJsonSchema(schema) }));
      expansions ??= await Expansions.read(options);
      selector = await catalogs.selectorFor(definitions, expansions);
      const { skills } = await selector.select(plain(request.messages));
      // The original objects, because LangChain refuses replacements.
      const chosen = skills.flatMap(({ name }) => own.find((given) => given.name === name) ?? []);
      return handler({
        ...request,
        tools: [...request.tools.filter((given) => !isLangChainTool(given)), ...chosen],
      });
    },
  });
}
