import type { StructuredToolInterface } from '@langchain/core/tools';
import { isLangChainTool } from '@langchain/core/utils/function_calling';
import { toJsonSchema } from '@langchain/core/utils/json_schema';
import {
  type AgentMiddleware,
  AIMessage,
  type BaseMessage,
  createMiddleware,
  type ToolRuntime,
  tool,
} from 'langchain';
import { fallbackDefinition } from '../catalog/fallback.js';
import { FALLBACK_NAME } from '../catalog/skill.js';
import { isObject } from '../common/json.js';
import { memoByObject } from '../common/memo.js';
import { summarizeFallback } from '../conversation/fallback.js';
import type { AdapterOptions, Closable } from './options.js';
import { closable, type FrameworkTool, ToolRouter } from './tool-router.js';

export type { AdapterOptions, Closable };

const ROLES: Record<string, string> = { human: 'user', ai: 'assistant', system: 'system' };
/** Where a message that calls the fallback carries the answers. Only there are its run's tools known. */
const ANSWERS = 'skill_router_answers';

const callsOf = (message: unknown) => (AIMessage.isInstance(message) ? (message.tool_calls ?? []) : []);

const inChatShape = (message: BaseMessage) => ({
  role: ROLES[message.type] ?? 'tool',
  content: message.content,
  tool_calls: callsOf(message).map(({ id, name, args }) => ({ id, function: { name, arguments: args } })),
});

const readTool = memoByObject((given: object): FrameworkTool & { given: object } => {
  if (!isLangChainTool(given))
    return { given, name: String((given as { name?: unknown }).name ?? ''), isBuiltIn: true };
  const { name, description, schema, returnDirect, extras } = given as StructuredToolInterface;
  const isBuiltIn = Boolean(extras?.defer_loading || extras?.providerToolDefinition);
  return { given, name, description, parameters: toJsonSchema(schema), isBuiltIn, always: returnDirect };
});

/** LangChain refuses a tool in place of another, but takes a plain definition. */
function described({ given, description }: ReturnType<typeof readTool>): object {
  const { name, schema, extras, description: original } = given as StructuredToolInterface;
  return description === undefined || description === original
    ? given
    : { name, description, schema, extras };
}

function fallbackTool() {
  const answer = (_: unknown, { state, toolCallId }: ToolRuntime<{ messages: BaseMessage[] }>) => {
    const asking = state.messages.findLast((message) => callsOf(message).some(({ id }) => id === toolCallId));
    const answers = (asking?.response_metadata as Record<string, unknown> | undefined)?.[ANSWERS];
    return (isObject(answers) && answers[toolCallId]) || summarizeFallback({ found: [] });
  };
  const { name, description, parameters } = fallbackDefinition;
  return tool(answer, {
    name,
    description,
    schema: JSON.parse(JSON.stringify(parameters)) as { type: 'object' },
  });
}

/**
 * Middleware for `createAgent`: each model call gets the shortlist of the agent's tools.
 * @example
 * const middleware = [routeToolsMiddleware({ always: 'ask_human' })];
 */
export function routeToolsMiddleware(options: AdapterOptions = {}): AgentMiddleware & Closable {
  const opening = ToolRouter.open(options);
  opening.catch(() => undefined);
  const fallback = fallbackTool();

  const middleware = createMiddleware({
    name: 'SkillRouter',
    tools: [fallback],
    async wrapModelCall(request, handler) {
      const router = await opening;
      const tools = request.tools.filter((given) => given !== fallback).map(readTool);
      const names = await router.step({
        tools,
        messages: request.messages.map(inChatShape),
        system: request.systemMessage.text,
        chosen: typeof request.toolChoice === 'object' ? [request.toolChoice.function.name] : [],
        signal: request.runtime.signal,
      });
      const byName = Map.groupBy(router.admit(tools), ({ name }) => name);
      const offered = [...new Set(names)].flatMap((name) => byName.get(name)?.map(described) ?? [fallback]);
      const reply = await handler({ ...request, tools: offered as typeof request.tools });

      const searches = callsOf(reply).filter(({ name }) => name === FALLBACK_NAME);
      const answers = searches.map(async ({ id, args }) => [id, (await router.search(tools, args)).text]);
      if (answers.length > 0)
        Object.assign(reply.response_metadata, { [ANSWERS]: Object.fromEntries(await Promise.all(answers)) });
      return reply;
    },
  });
  return closable(middleware, async () => (await opening).close());
}
