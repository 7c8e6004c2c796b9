import { type NamedTool, type ObjectSchema, portableTool } from '../../catalog/portable-tool.js';
import type { Skill } from '../../catalog/skill.js';

/** Without `strict: false`, the server tries to make the schema strict. */
export function responsesDefinition(
  skill: Skill,
): NamedTool & { type: 'function'; parameters: ObjectSchema; strict: false } {
  const { schema, ...named } = portableTool(skill);
  return { type: 'function', ...named, parameters: schema, strict: false };
}
