import { type NamedTool, type ObjectSchema, portableTool } from '../catalog/portable-tool.js';
import type { Skill } from '../catalog/skill.js';
import { anthropicDefinition } from './anthropic/definition.js';
import { chatDefinition } from './openai-chat/definition.js';
import { responsesDefinition } from './openai-responses/definition.js';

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

const SHAPES: { [F in ToolFormat]: (skill: Skill) => ToolShapes[F] } = {
  openai: chatDefinition,
  responses: responsesDefinition,
  anthropic: anthropicDefinition,
  mcp(skill) {
    const { schema, ...named } = portableTool(skill);
    return { ...named, inputSchema: schema };
  },
};
export const TOOL_FORMATS = Object.keys(SHAPES) as ToolFormat[];

/**
 * A skill as a definition that the provider accepts. It is the caller's own copy, to change at will.
 * @example
 * const tools = router.catalog.skills.map((skill) => toolDefinition(skill, 'openai'));
 */
export function toolDefinition<F extends ToolFormat>(skill: Skill, format: F): ToolShapes[F] {
  return SHAPES[format](skill);
}
