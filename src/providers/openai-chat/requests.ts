import { isObject, type JsonObject } from '../../common/json.js';
import { objectsIn, systemTextsIn } from '../message.js';
import { chosenIn, demandsCall, functionFields, NO_TOOLS, OPENAI_HOME } from '../openai.js';
import type { RequestFormat, RequestTool } from '../provider.js';
import { chatDefinition } from './definition.js';

function readTool(definition: JsonObject): RequestTool {
  const fields = definition[String(definition.type)];
  const { name, description, parameters } = isObject(fields) ? fields : definition;
  const isFunction = definition.type === 'function' && isObject(fields) && typeof name === 'string';
  return {
    name: String(name ?? definition.type),
    description,
    parameters,
    definition,
    kind: isFunction ? 'function' : 'built-in',
  };
}

const writeTool = (tool: RequestTool): JsonObject =>
  tool.kind === 'function'
    ? { ...tool.definition, function: functionFields(tool.definition.function, tool) }
    : tool.definition;

export const requests: RequestFormat = {
  home: OPENAI_HOME,
  endpointOf: (method, path) =>
    method === 'POST' && path.endsWith('/chat/completions') ? { kind: 'reply' } : undefined,

  read(body) {
    const messages = objectsIn(body.messages);
    return {
      model: String(body.model),
      system: systemTextsIn(messages).join('\n'),
      messages,
      tools: objectsIn(body.tools).map(readTool),
      chosen: chosenIn(body.tool_choice).map((tool) => readTool(tool).name),
      mustCall: demandsCall(body.tool_choice),
      context: [body.user, body.safety_identifier],
      obstacle: Number(body.n) > 1 ? 'n is set' : undefined,
    };
  },

  write: (body, { messages, tools, forbidsCalls }) => ({
    ...body,
    messages,
    ...(forbidsCalls && { tool_choice: 'none' }),
    ...(tools.length > 0 ? { tools: tools.map(writeTool) } : NO_TOOLS),
  }),

  define: (skill) => readTool(chatDefinition(skill)),
};
