import type { JsonObject } from '../../common/json.js';
import { objectsIn } from '../message.js';
import { functionFields } from '../openai.js';
import type { RequestTool } from '../provider.js';

/** Codex ends its namespaces' names with the separator. */
export const fullName = (name: unknown, namespace?: unknown) =>
  namespace ? `${String(namespace).replace(/__$/, '')}__${name}` : String(name ?? '');

export function readTool(definition: JsonObject, namespace?: JsonObject): RequestTool {
  const { type, name, description, parameters, defer_loading, allowed_callers } = definition;
  // A tool that the model's programs call is looked up by them, and not by a search.
  const isFunction = type === 'function' && typeof name === 'string' && !allowed_callers;
  return {
    name: fullName(name ?? type, namespace?.name),
    description,
    parameters,
    definition,
    kind: defer_loading ? 'deferred' : isFunction ? 'function' : 'built-in',
    ...(namespace && { namespace, shortName: String(name) }),
  };
}

/** A list of tools, with each namespace's members in its place. */
export function readTools(list: unknown): RequestTool[] {
  return objectsIn(list).flatMap((definition) => {
    if (definition.type !== 'namespace') return readTool(definition);
    const namespace = { ...definition, tools: [] };
    return objectsIn(definition.tools).map((member) => readTool(member, namespace));
  });
}

/** The reverse. A namespace stands where its first member does. */
export function writeTools(tools: readonly RequestTool[]): JsonObject[] {
  const groups = Map.groupBy(tools, (tool) => tool.namespace?.name ?? tool);
  return [...groups.values()].map((members) => {
    const written = members.map((tool) =>
      tool.kind === 'function' ? functionFields(tool.definition, tool) : tool.definition,
    );
    const [{ namespace }] = members;
    return namespace ? { ...namespace, tools: written } : written[0];
  });
}
