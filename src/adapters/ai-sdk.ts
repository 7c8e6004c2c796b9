import { asSchema, type JSONSchema7, jsonSchema, type ModelMessage, type Tool, type ToolSet } from 'ai';
import { FALLBACK_NAME } from '../catalog/skill.js';
import { fallbackDefinition, summarizeFallback } from '../routing/fallback.js';
import { createRouter, type RouterOptions } from '../routing/router.js';
import { ToolSelector } from '../routing/tool-selector.js';

type WithFallback<Tools> = Tools & Record<typeof FALLBACK_NAME, Tool<{ request: string }, string>>;

export interface RoutedTools<Tools extends ToolSet> {
  tools: WithFallback<Tools>;
  prepareStep(step: {
    messages: ModelMessage[];
  }): Promise<{ activeTools: (keyof WithFallback<Tools> & string)[] }>;
}

/** Gives `tools` and `prepareStep`, to spread into `generateText`, `streamText` or an agent. Make it once, and reuse it. */
export async function routeTools<Tools extends ToolSet>(
  given: Tools,
  options: Omit<RouterOptions, 'skills'> = {},
): Promise<RoutedTools<Tools>> {
  const isBuiltIn = (name: string) => given[name].type === 'provider';
  const definitions = Object.keys(given)
    .filter((name) => !isBuiltIn(name))
    .map(async (name) => ({
      name,
      description: given[name].description,
      parameters: await asSchema(given[name].inputSchema).jsonSchema,
    }));
  const selector = new ToolSelector(
    await createRouter({ ...options, skills: await Promise.all(definitions) }),
  );

  const fallback: Tool<{ request: string }, string> = {
    description: fallbackDefinition.description,
    inputSchema: jsonSchema(fallbackDefinition.parameters as unknown as JSONSchema7),
    execute: async ({ request }, { messages }) => summarizeFallback(await selector.search(request, messages)),
  };
  const tools = { ...given, [FALLBACK_NAME]: fallback };
  return {
    tools,
    async prepareStep({ messages }) {
      const { skills } = await selector.select(messages);
      return { activeTools: [...Object.keys(given).filter(isBuiltIn), ...skills.map(({ name }) => name)] };
    },
  };
}
