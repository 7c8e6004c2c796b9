import { type NamedTool, type ObjectSchema, portableTool } from '../../catalog/portable-tool.js';
import type { Skill } from '../../catalog/skill.js';
import { argumentName } from '../../catalog/tool-name.js';

function withSafeArgumentNames(schema: ObjectSchema): ObjectSchema {
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const safeName = argumentName(name);
    return [safeName, safeName === name ? field : { title: name, ...field }];
  });
  const required = (schema.required as string[] | undefined)?.map(argumentName);
  return { ...schema, properties: Object.fromEntries(fields), ...(required && { required }) };
}

export function anthropicDefinition(skill: Skill): NamedTool & { input_schema: ObjectSchema } {
  const { schema, ...named } = portableTool(skill);
  return { ...named, input_schema: withSafeArgumentNames(schema) };
}
