import { type JsonObject, toArray } from '../common/json.js';
import { memoByObject } from '../common/memo.js';
import { clip, ellipsis } from '../common/text.js';
import {
  branchesOf,
  mapSubschemas,
  parameterSchema,
  propertiesOf,
  resolveReference,
} from './normalise-schema.js';
import { withPortablePatterns } from './portable-patterns.js';
import type { Skill } from './skill.js';
import { argumentName, toolName } from './tool-name.js';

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

/**
 * A tool's definition in each provider's shape.
 * @example
 * const tool: ToolShapes['anthropic'] = toolDefinition({ name: 'ping' }, 'anthropic');
 */
export interface ToolShapes {
  openai: { type: 'function'; function: NamedTool & { parameters: ObjectSchema } };
  responses: NamedTool & { type: 'function'; parameters: ObjectSchema; strict: false };
  anthropic: NamedTool & { input_schema: ObjectSchema };
  mcp: NamedTool & { inputSchema: ObjectSchema };
}

/**
 * The name of one of those shapes.
 * @example
 * const format: ToolFormat = 'responses';
 */
export type ToolFormat = keyof ToolShapes;

/** One tool may not crowd the conversation out of the model's context. */
const MAX_DESCRIPTION = 8192;
/** Some Chat Completions servers refuse a request that holds a longer description. */
const MAX_CHAT_DESCRIPTION = 1024;

const SHAPES: { [F in ToolFormat]: (named: NamedTool, schema: ObjectSchema) => ToolShapes[F] } = {
  openai: ({ name, description }, schema) => {
    const head = clip(description, MAX_CHAT_DESCRIPTION);
    const overflow = [description.slice(head.length), schema.description].filter(Boolean).join('\n');
    const parameters = overflow ? { ...schema, description: overflow } : schema;
    return { type: 'function', function: { name, description: head, parameters } };
  },
  responses: (named, parameters) => ({ type: 'function', ...named, parameters, strict: false }),
  anthropic: (named, schema) => ({ ...named, input_schema: withSafeArgumentNames(schema) }),
  mcp: (named, inputSchema) => ({ ...named, inputSchema }),
};
export const TOOL_FORMATS = Object.keys(SHAPES) as ToolFormat[];

const serialised = memoByObject((_: Skill): Partial<Record<ToolFormat, string>> => ({}));

/**
 * A skill as a definition that the provider accepts. It is the caller's own copy, to change at will.
 * @example
 * const tools = router.catalog.skills.map((skill) => toolDefinition(skill, 'openai'));
 */
export function toolDefinition<F extends ToolFormat>(skill: Skill, format: F): ToolShapes[F] {
  const known = serialised(skill);
  known[format] ??= JSON.stringify(
    SHAPES[format](
      { name: toolName(skill.name), description: ellipsis(skill.description ?? '', MAX_DESCRIPTION) },
      providerSchema(skill),
    ),
  );
  return JSON.parse(known[format]);
}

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

function withSafeArgumentNames(schema: ObjectSchema): ObjectSchema {
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const safeName = argumentName(name);
    return [safeName, safeName === name ? field : { title: name, ...field }];
  });
  const required = (schema.required as string[] | undefined)?.map(argumentName);
  return { ...schema, properties: Object.fromEntries(fields), ...(required && { required }) };
}
