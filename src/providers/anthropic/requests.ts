import { isObject, type JsonObject } from '../../common/json.js';
import { objectsIn, systemTextsIn, textsIn } from '../message.js';
import type { RequestFormat, RequestTool } from '../provider.js';
import { anthropicDefinition } from './definition.js';
import { referencesIn, withoutReferences } from './references.js';

function readTool(definition: JsonObject): RequestTool {
  const { type, name, description, input_schema, defer_loading, allowed_callers } = definition;
  // A tool that the model's programs call is looked up by them, and not by a search.
  const isDirect = !Array.isArray(allowed_callers) || allowed_callers.every((caller) => caller === 'direct');
  const isFunction = (type ?? 'custom') === 'custom' && typeof name === 'string' && isDirect;
  return {
    name: String(name ?? type),
    description,
    parameters: input_schema,
    definition,
    kind: defer_loading ? 'deferred' : isFunction ? 'function' : 'built-in',
  };
}

/** Clients put a cache marker on their last tool, so it goes to whichever loaded tool is now last. */
export function writeTools(tools: RequestTool[], deferred: RequestTool[], marker?: unknown): JsonObject[] {
  const last = tools.findLast(({ kind }) => kind !== 'deferred');
  const write = (tool: RequestTool) => ({
    ...tool.definition,
    description: tool.description,
    cache_control: tool === last ? marker : undefined,
  });
  return [...tools.map(write), ...deferred.map((tool) => ({ ...write(tool), defer_loading: true }))];
}

export const requests: RequestFormat = {
  home: 'https://api.anthropic.com/v1',
  ownHeader: 'anthropic-version',

  endpointOf(method, path) {
    // OpenAI's threads have messages too.
    const [isOurs, counts] = path.match(/(?<!\/threads\/[^/]+)\/messages(\/count_tokens)?$/) ?? [];
    return method === 'POST' && isOurs ? { kind: counts ? 'count' : 'reply' } : undefined;
  },

  read(body) {
    const messages = objectsIn(body.messages);
    const choice = isObject(body.tool_choice) ? body.tool_choice : {};
    const referenced = new Set(messages.flatMap(referencesIn));
    return {
      model: String(body.model),
      system: [...textsIn(body.system), ...systemTextsIn(messages)].join('\n'),
      messages,
      // The client decides when those that it refers to are loaded.
      tools: objectsIn(body.tools)
        .map(readTool)
        .map((tool) =>
          tool.kind === 'function' && referenced.has(tool.name) ? { ...tool, kind: 'built-in' } : tool,
        ),
      chosen: choice.name ? [String(choice.name)] : [],
      mustCall: choice.type === 'any' || choice.type === 'tool',
      context: [textsIn(body.system), body.metadata],
    };
  },

  write(body, { messages, tools, deferred = [], forbidsCalls }) {
    const given = objectsIn(body.tools);
    const written = writeTools(tools, deferred, given.findLast((tool) => tool.cache_control)?.cache_control);
    const missing = new Set(given.map(({ name }) => name ?? '')).difference(
      new Set(written.map(({ name }) => name)),
    );
    return {
      ...body,
      messages: messages.flatMap((message) => withoutReferences(message, missing)),
      ...(forbidsCalls && { tool_choice: { type: 'none' } }),
      ...(written.length > 0 ? { tools: written } : { tools: undefined, tool_choice: undefined }),
    };
  },

  define: (skill) => readTool(anthropicDefinition(skill)),
};
