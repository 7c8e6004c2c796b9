import { type NamedTool, type ObjectSchema, portableTool } from '../../catalog/portable-tool.js';
import type { Skill } from '../../catalog/skill.js';
import { clip } from '../../common/text.js';

/** Some Chat Completions servers refuse a request that holds a longer description. */
const MAX_DESCRIPTION = 1024;

export function chatDefinition(skill: Skill): {
  type: 'function';
  function: NamedTool & { parameters: ObjectSchema };
} {
  const { name, description, schema } = portableTool(skill);
  const head = clip(description, MAX_DESCRIPTION);
  const overflow = [description.slice(head.length), schema.description].filter(Boolean).join('\n');
  const parameters = overflow ? { ...schema, description: overflow } : schema;
  return { type: 'function', function: { name, description: head, parameters } };
}
