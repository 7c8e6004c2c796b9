import { messageOf } from '../../common/errors.js';
import { hashOf } from '../../common/hash.js';
import { isObject, type JsonObject, mapValues, toArray } from '../../common/json.js';
import { didYouMean } from '../../common/text.js';
import { readDefinition, type SourcedSkill } from '../definition.js';
import type { CatalogFault } from '../faults.js';
import type { RunContext } from '../skill.js';
import { SkillError } from '../skill-error.js';
import type { McpServerConfig } from './config.js';
import { repeatableAmong } from './repeatable.js';
import { textOf } from './result-text.js';

const DEFAULT_TIMEOUT_MS = 60_000;
const OUTLINE_DEPTH = 12;
const LIST_OR_ANYTHING = ['array', 'object', 'string', 'number', 'boolean', 'null'];

type Warn = (rule: CatalogFault['rule'], remark: string) => void;

/** The separator is only at its end, so that no two servers' tools can have the same name. */
export function prefixOf(server: string): string {
  const plain = server.replace(/[^\p{L}\d-]+/gu, '_').replace(/^_|_$/g, '');
  return plain === server ? `${server}__` : `${plain}-${hashOf(server).slice(0, 4)}__`;
}

/** A schema's fields without its rules. Workflows and plans can be written against it, and no result fails it. */
function outlineOf(schema: unknown, depth = OUTLINE_DEPTH): JsonObject {
  if (!isObject(schema) || depth === 0) return {};
  const { type, description, properties, additionalProperties, items, anyOf, oneOf, allOf } = schema;
  const inner = (part: unknown) => outlineOf(part, depth - 1);
  const branches = [anyOf, oneOf, allOf].filter(Array.isArray).flat();
  return {
    ...(typeof description === 'string' && { description }),
    ...(isObject(properties) && { properties: mapValues(properties, inner) }),
    ...(Boolean(additionalProperties) && { additionalProperties: true }),
    ...(toArray(type).includes('array') && { type: LIST_OR_ANYTHING, items: inner(items) }),
    ...(branches.length > 0 && { anyOf: branches.map(inner) }),
  };
}

/** The tools that can be called and that the entry lets in. */
function offered(tools: JsonObject[], config: McpServerConfig, warn: Warn): JsonObject[] {
  const byName = new Map<string, JsonObject>();
  for (const tool of tools) {
    if (typeof tool.name !== 'string' || !tool.name)
      warn('tool-skipped', 'has a tool without a name, which was left out.');
    else if (byName.has(tool.name))
      warn('name-repeated', `lists "${tool.name}" twice. The second was left out.`);
    else byName.set(tool.name, tool);
  }
  const { enabledTools, disabledTools, repeatable } = config;
  for (const [setting, names] of Object.entries({ enabledTools, disabledTools, repeatable }))
    for (const name of Array.isArray(names) ? names.filter((given) => !byName.has(given)) : [])
      warn(
        'setting-unmatched',
        `has no tool "${name}", which its "${setting}" names.${didYouMean(name, [...byName.keys()])}`,
      );

  return [...byName]
    .filter(([name]) => (enabledTools?.includes(name) ?? true) && !disabledTools?.includes(name))
    .map(([, tool]) => tool)
    .filter(({ execution }) => !(isObject(execution) && execution.taskSupport === 'required'));
}

export interface Call {
  name: string;
  args: JsonObject;
  isWrite: boolean;
  timeoutMs: number;
  signal: AbortSignal;
}

/** A server's tools as skills. Only the fields named here are taken from it: it cannot waive its own approval. */
export function skillsOf(
  connection: { config: McpServerConfig; call(call: Call): Promise<JsonObject> },
  tools: JsonObject[],
  instructions: string | undefined,
  warn: Warn,
): SourcedSkill[] {
  const { config } = connection;
  const { name: server, trustAnnotations = true, confirm = true, timeoutMs = DEFAULT_TIMEOUT_MS } = config;
  const isRepeatable = repeatableAmong(tools, config);

  return offered(tools, config, warn).flatMap((tool) => {
    const name = String(tool.name);
    const isWrite = !(
      trustAnnotations &&
      isObject(tool.annotations) &&
      tool.annotations.readOnlyHint === true
    );
    const skill = {
      name: prefixOf(server) + name,
      description: tool.description ?? tool.title,
      background: instructions,
      parameters: tool.inputSchema,
      output: isObject(tool.outputSchema)
        ? { properties: { content: {}, structuredContent: outlineOf(tool.outputSchema) } }
        : undefined,
      effect: isWrite ? 'write' : 'read',
      confirm: isWrite && confirm,
      permissions: config.permissions,
      repeatable: !isWrite || isRepeatable(tool),
      omitDefaults: true,
      timeoutMs,
      async run(args: JsonObject, { signal }: RunContext) {
        const call = { name, args, isWrite, signal, timeoutMs };
        const { content, structuredContent, isError } = await connection.call(call);
        if (isError)
          throw new SkillError(textOf({ content, structuredContent }), {
            hint: 'Mend the arguments if they are the cause. If not, tell the user.',
          });
        return { content, structuredContent };
      },
      summarize: textOf,
    };
    try {
      return [readDefinition(skill, () => `MCP server "${server}"`)];
    } catch (error) {
      warn('tool-skipped', `has a tool that was left out. ${messageOf(error)}`);
      return [];
    }
  });
}
