import type { JsonObject } from '../../common/json.js';
import { objectsIn, systemTextsIn, textsIn } from '../message.js';
import { chosenIn, demandsCall, NO_TOOLS, OPENAI_HOME } from '../openai.js';
import type { RequestFormat, RequestTool } from '../provider.js';
import { responsesDefinition } from './definition.js';
import { messages as format } from './messages.js';
import { fullName, readTool, readTools, writeTools } from './tools.js';

const itemsOf = ({ input }: JsonObject) =>
  typeof input === 'string' ? [{ role: 'user', content: input }] : objectsIn(input);

/** Items that give the request its tools, as Codex's do. Later ones add tools on purpose, and are left alone. */
export function holdersIn(body: JsonObject): JsonObject[] {
  const items = itemsOf(body);
  const firstReply = items.findIndex(format.isFromModel);
  return items
    .slice(0, firstReply < 0 ? undefined : firstReply)
    .filter(({ type }) => type === 'additional_tools');
}

/** A choice that names tools is a limit already. */
function limitedTo(allowed: readonly RequestTool[], choice: unknown = 'auto'): unknown {
  if (choice !== 'auto' && choice !== 'required') return choice;
  const tools = allowed.map(({ definition: { type, name, server_label }, namespace }) => ({
    type,
    name,
    server_label,
    namespace: namespace?.name,
  }));
  return tools.length > 0 ? { type: 'allowed_tools', mode: choice, tools } : 'none';
}

export const requests: RequestFormat = {
  home: OPENAI_HOME,

  endpointOf(method, path) {
    const [isOurs, last] = path.match(/\/responses(?:\/([^/]+))?$/) ?? [];
    if (!isOurs) return undefined;
    if (method !== 'POST') return last ? { kind: 'stored', id: last } : undefined;
    return { kind: last === 'input_tokens' ? 'count' : last ? 'other' : 'reply' };
  },

  read(body) {
    const messages = itemsOf(body);
    const held = holdersIn(body).flatMap((holder) =>
      readTools(holder.tools).map((tool) => ({ ...tool, holder })),
    );
    const tools = [...readTools(body.tools), ...held];
    const chosen = new Set(
      chosenIn(body.tool_choice).flatMap(({ name, namespace }) => fullName(name, namespace) || []),
    );
    return {
      model: String(body.model),
      system: [...textsIn(body.instructions), ...systemTextsIn(messages)].join('\n'),
      messages,
      tools,
      chosen: tools
        .filter(({ name, shortName, namespace }) =>
          [name, shortName, namespace?.name].some((one) => one && chosen.has(String(one))),
        )
        .map(({ name }) => name),
      previousId: body.previous_response_id ? String(body.previous_response_id) : undefined,
      isStored: body.store !== false,
      mustCall: demandsCall(body.tool_choice),
      context: [body.instructions, body.prompt, body.user, body.safety_identifier],
      obstacle: body.background || body.conversation ? 'background or conversation is set' : undefined,
    };
  },

  write(body, { messages, tools, previousId, allowed, forbidsCalls }) {
    const holders = holdersIn(body);
    const heldBy = (holder?: JsonObject) => writeTools(tools.filter((tool) => tool.holder === holder));
    const input = messages.flatMap((item) => {
      if (!holders.includes(item)) return [item];
      const held = heldBy(item);
      return held.length > 0 ? [{ ...item, tools: held }] : [];
    });
    const listed = heldBy(undefined);
    const hadTools = objectsIn(body.tools).length > 0;
    return {
      ...body,
      ...(body.input !== undefined || input.length > 0 ? { input } : {}),
      ...(previousId && { previous_response_id: previousId }),
      ...(allowed && { tool_choice: limitedTo(allowed, body.tool_choice) }),
      ...(forbidsCalls && { tool_choice: 'none' }),
      ...(listed.length > 0
        ? { tools: listed }
        : hadTools && (tools.length > 0 ? { tools: undefined } : NO_TOOLS)),
    };
  },

  define: (skill) => readTool(responsesDefinition(skill)),
};
