import {
  type CallToolResult,
  isSpecType,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
} from '@modelcontextprotocol/server';
import type { Parts } from '../application/parts.js';
import { serveDispatch } from '../application/serve.js';
import { READER_NAME, type Skill } from '../catalog/skill.js';
import type { Caller } from '../common/caller.js';
import { messageOf } from '../common/errors.js';
import { isObject, type JsonObject, toArray } from '../common/json.js';
import { version } from '../common/package.js';
import { objectSchema, Shape } from '../common/shape.js';
import type { CallResult } from '../dispatch/call-result.js';
import { forModel } from '../dispatch/contract.js';
import { toolDefinition } from '../providers/tool-definition.js';
import { requestText } from '../routing/contract.js';
import type { Searches } from './searches.js';

/** Enough for a source file, and within what hosts accept of one result. */
const SUMMARY_LIMIT = 80_000;
const INSTRUCTIONS =
  'Many skills stand behind these tools. Call search_skills with what you need to do, then call what it finds.';

const callSchema = objectSchema(
  {
    name: { type: 'string', description: 'As search_skills gave it.' },
    arguments: { type: ['object', 'string'], description: 'As its inputSchema says.' },
  },
  ['name'],
);

/** Who is being served. */
export interface Host {
  parts: Parts;
  caller: Caller;
  searches: Searches;
}

interface FixedTool {
  description: string;
  input: Shape<JsonObject>;
  isReadOnly: boolean;
  run(args: JsonObject, host: Host): Promise<CallToolResult>;
}

const said = (text: string, isError = false): CallToolResult => ({
  content: [{ type: 'text', text }],
  isError,
});

function resultOf(result: CallResult): CallToolResult {
  if (result.error) return said(forModel(result), true);
  const { data } = result.debug ?? {};
  // One malformed block would make the host refuse the whole result.
  const isMedia = (block: unknown) =>
    isSpecType.ContentBlock(block) &&
    block.type !== 'text' &&
    !(block.type === 'resource' && 'text' in block.resource);
  const media = (isObject(data) ? toArray(data.content).filter(isMedia) : []) as CallToolResult['content'];
  const notes = [result.ref && `[ref ${result.ref}]`, result.degraded];
  return {
    content: [{ type: 'text', text: [result.summary, ...notes].filter(Boolean).join('\n') }, ...media],
  };
}

/** The host's own prompt for the write tool is the approval. */
const calling =
  (readsOnly: boolean): FixedTool['run'] =>
  async ({ name, arguments: args }, { parts, caller, searches }) => {
    const policy = { readsOnly, isApproved: !readsOnly, summaryLimit: SUMMARY_LIMIT };
    const result = await serveDispatch(
      parts,
      { name: String(name), arguments: args, sessionId: 'local' },
      caller,
      policy,
    );
    if (!result.error) searches.noteCall(result.skill);
    return resultOf(result);
  };

function callWith({ effect = 'write', confirm }: Skill): string {
  if (effect === 'write' || confirm) return 'call_write_skill';
  return typeof effect === 'function'
    ? 'call_read_skill to read, call_write_skill to change'
    : 'call_read_skill';
}

/** The list is fixed, because MCP does not let it vary by client or after a search. */
const TOOLS: Record<string, FixedTool> = {
  search_skills: {
    description:
      'Finds the skills for a task. Returns each one’s name, description and inputSchema, and which tool to call it with.',
    input: new Shape(
      'The arguments',
      objectSchema(
        {
          query: { ...requestText, description: 'What you need to do.' },
          k: { type: 'integer', minimum: 1, maximum: 50 },
        },
        ['query'],
      ),
    ),
    isReadOnly: true,
    async run({ query, k }, { searches }) {
      const {
        skills: found,
        noMatch,
        degraded,
      } = await searches.search(String(query), k as number | undefined);
      const skills = found.map((skill) => ({ ...toolDefinition(skill, 'mcp'), callWith: callWith(skill) }));
      return said(
        JSON.stringify({
          skills,
          degraded,
          ...(noMatch && { note: 'Probably none of these fits. If so, say that, and invent nothing.' }),
        }),
      );
    },
  },
  call_read_skill: {
    description: 'Runs a skill that only reads. It refuses one that changes anything.',
    input: new Shape('The arguments', callSchema),
    isReadOnly: true,
    run: calling(true),
  },
  call_write_skill: {
    description: 'Runs a skill that changes or sends something.',
    input: new Shape('The arguments', callSchema),
    isReadOnly: false,
    run: calling(false),
  },
  [READER_NAME]: {
    description: 'Fetches the rest of a result that was cut short, by its ref and the offset that it names.',
    input: new Shape(
      'The arguments',
      objectSchema({ ref: { type: 'string' }, offset: { type: 'integer' } }, ['ref']),
    ),
    isReadOnly: true,
    run: (args, host) => calling(true)({ name: READER_NAME, arguments: args }, host),
  },
};

export function mcpServer(host: Host): Server {
  const server = new Server(
    { name: 'skill-router', version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler('tools/list', () => ({
    tools: Object.entries(TOOLS).map(([name, { description, input, isReadOnly }]) => ({
      name,
      description,
      inputSchema: input.schema as Tool['inputSchema'],
      annotations: { readOnlyHint: isReadOnly },
    })),
  }));
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: args = {} } }) => {
    if (!Object.hasOwn(TOOLS, name))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${name}". ${INSTRUCTIONS}`);
    try {
      return await TOOLS[name].run(TOOLS[name].input.check(args), host);
    } catch (error) {
      return said(messageOf(error), true);
    }
  });
  return server;
}
