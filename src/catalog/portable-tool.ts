import { type JsonObject, toArray } from '../common/json.js';
import { memoByObject } from '../common/memo.js';
import { ellipsis } from '../common/text.js';
import {
  branchesOf,
  mapSubschemas,
  parameterSchema,
  propertiesOf,
  resolveReference,
} from './normalise-schema.js';
import { withPortablePatterns } from './portable-patterns.js';
import type { Skill } from './skill.js';
import { toolName } from './tool-name.js';

/**
 * The JSON Schema of a tool's arguments, as providers accept it.
 * @example
 * const schema: ObjectSchema = toolDefinition({ name: 'ping' }, 'mcp').inputSchema;
 */
export type ObjectSchema = JsonObject & { type: 'object'; properties: Record<string, JsonObject> };

/**
 * What a tool's definition has in every shape.
 * @example
 * const { name, description }: NamedTool = toolDefinition({ name: 'ping' }, 'anthropic');
 */
export type NamedTool = { name: string; description: string };

/** One tool may not crowd the conversation out of the model's context. */
const MAX_DESCRIPTION = 8192;

const serialised = memoByObject((skill: Skill) =>
  JSON.stringify({
    name: toolName(skill.name),
    description: ellipsis(skill.description ?? '', MAX_DESCRIPTION),
    schema: providerSchema(skill),
  }),
);

/** What a model is told of a skill, within what every provider accepts. It is a copy, to change at will. */
export const portableTool = (skill: Skill): NamedTool & { schema: ObjectSchema } =>
  JSON.parse(serialised(skill));

/** Providers refuse combinators at the root, so their fields are listed as optional. Dispatch still enforces them. */
function providerSchema(skill: Skill): ObjectSchema {
  const schema = withPortablePatterns(withItems(parameterSchema(skill)));
  const {
    allOf,
    anyOf,
    oneOf,
    not,
    if: _if,
    then,
    else: _else,
    enum: _enum,
    const: _const,
    ...root
  } = schema;
  const resolve = (branch: JsonObject) => resolveReference(schema, branch.$ref) ?? branch;

  const properties = { ...propertiesOf(schema) };
  for (const branch of branchesOf(schema).map(resolve)) {
    for (const [name, field] of Object.entries(propertiesOf(branch))) {
      if (Object.hasOwn(propertiesOf(schema), name)) continue;
      const differs =
        Object.hasOwn(properties, name) && JSON.stringify(properties[name]) !== JSON.stringify(field);
      properties[name] = differs ? { anyOf: [properties[name], field] } : field;
    }
  }
  const alwaysApplied = [schema, ...((allOf ?? []) as JsonObject[]).map(resolve)];
  const required = [...new Set(alwaysApplied.flatMap((part) => (part.required ?? []) as string[]))];
  for (const name of required) properties[name] ??= {};
  return { ...root, type: 'object', properties, ...(required.length > 0 && { required }) };
}

function withItems(given: unknown): JsonObject {
  const schema = mapSubschemas(given as JsonObject, withItems);
  const lacksItems = toArray(schema.type).includes('array') && typeof schema.items !== 'object';
  return lacksItems ? { ...schema, items: {} } : schema;
}
