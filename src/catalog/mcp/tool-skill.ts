import { messageOf } from '../../common/errors.js';
import { hashOf } from '../../common/hash.js';
import { isObject, type JsonObject, toArray } from '../../common/json.js';
import { readDefinition, type SourcedSkill } from '../definition.js';
import type { RunContext } from '../skill.js';
import { SkillError } from '../skill-error.js';
import type { McpConnection } from './connection.js';

const DEFAULT_TIMEOUT_MS = 60_000;

/** The separator is only at its end, so that no two servers' tools can have the same name. */
export function prefixOf(server: string): string {
  const plain = server.replace(/[^\p{L}\d-]+/gu, '_').replace(/^_|_$/g, '');
  return plain === server ? `${server}__` : `${plain}-${hashOf(server).slice(0, 4)}__`;
}

/** Text once, though a server sends it both ways, and a line for each thing that is not text. */
function textOf({ content, structuredContent }: JsonObject): string {
  const blocks = toArray(content).filter(isObject);
  const lines = blocks.map(({ type, text, resource, uri, name, mimeType }) => {
    const embedded = isObject(resource) ? resource : {};
    return (
      text ?? embedded.text ?? `[${[type, name, uri ?? embedded.uri, mimeType].filter(Boolean).join(' ')}]`
    );
  });
  const lacksText = structuredContent !== undefined && !blocks.some(({ text }) => text);
  return (
    [...(lacksText ? [JSON.stringify(structuredContent)] : []), ...lines].join('\n') ||
    'Done, with no output.'
  );
}

/** A server's tools as skills. Only the fields named here are taken from it: it cannot waive its own approval. */
export function skillsOf(
  connection: McpConnection,
  tools: JsonObject[],
  instructions: string | undefined,
  warn: (fault: string) => void,
): SourcedSkill[] {
  const {
    name: server,
    trustAnnotations = true,
    confirm = true,
    timeoutMs = DEFAULT_TIMEOUT_MS,
  } = connection.config;
  const callable = tools.filter(
    ({ name, execution }) =>
      typeof name === 'string' && !(isObject(execution) && execution.taskSupport === 'required'),
  );

  return [...new Map(callable.map((tool) => [String(tool.name), tool]))].flatMap(([name, tool]) => {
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
        ? { properties: { content: {}, structuredContent: tool.outputSchema } }
        : undefined,
      effect: isWrite ? 'write' : 'read',
      confirm: isWrite && confirm,
      repeatable: true,
      timeoutMs,
      async run(args: JsonObject, { signal }: RunContext) {
        const { content, structuredContent, isError } = await connection.call(name, args, {
          isWrite,
          signal,
        });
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
      warn(`has a tool that was left out. ${messageOf(error)}`);
      return [];
    }
  });
}
