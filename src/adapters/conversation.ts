import { randomUUID } from 'node:crypto';
import type { Agent } from '../application/agent.js';
import { type ToolShapes, toolDefinition } from '../catalog/tool-definition.js';
import { wantedAfter } from '../chat/chat.js';
import { WriteMemory } from '../chat/write-memory.js';
import type { Caller } from '../common/caller.js';
import { hashOf } from '../common/hash.js';
import { isObject, type JsonObject, toArray } from '../common/json.js';
import { type CallResult, forModel, type RequestOptions } from '../dispatch/contract.js';
import { readTurns } from '../routing/messages.js';

interface ResultMessages {
  openai: { role: 'tool'; tool_call_id: string; content: string };
  anthropic: {
    role: 'user';
    content: { type: 'tool_result'; tool_use_id: string; content: string; is_error: boolean }[];
  };
}
type Format = keyof ResultMessages;

interface Provider<F extends Format> {
  callsOf(message: JsonObject): { id: string; name: string; arguments: unknown }[];
  answer(results: (CallResult & { id: string })[]): ResultMessages[F][];
}

const PROVIDERS: { [F in Format]: Provider<F> } = {
  openai: {
    callsOf: ({ tool_calls }) =>
      toArray(tool_calls)
        .filter(isObject)
        .map(({ id, function: call }) => ({
          id: String(id),
          name: String((call as JsonObject)?.name),
          arguments: (call as JsonObject)?.arguments,
        })),
    answer: (results) =>
      results.map(({ id, ...result }) => ({ role: 'tool', tool_call_id: id, content: forModel(result) })),
  },
  anthropic: {
    callsOf: ({ content }) =>
      toArray(content)
        .filter(isObject)
        .filter(({ type }) => type === 'tool_use')
        .map(({ id, name, input }) => ({ id: String(id), name: String(name), arguments: input })),
    answer: (results) => [
      {
        role: 'user',
        content: results.map(({ id, ...result }) => ({
          type: 'tool_result',
          tool_use_id: id,
          content: forModel(result),
          is_error: result.status === 'error',
        })),
      },
    ],
  },
};

export interface ConversationOptions<F extends Format> extends Omit<RequestOptions, 'requestId'> {
  /** @default 'openai' */
  format?: F;
  caller?: Caller;
}

export interface Conversation<F extends Format> {
  /** The tools to send with these messages. */
  tools(messages: readonly object[]): Promise<ToolShapes[F][]>;
  /** Runs an assistant message's calls, and gives the messages to append: none, if it made no call. */
  dispatch(message: object): Promise<ResultMessages[F][]>;
}

/** Routing and dispatch for a loop of your own. */
export function createConversation<F extends Format = 'openai'>(
  agent: Agent,
  options: ConversationOptions<F> = {},
): Conversation<F> {
  const { format = 'openai' as F, caller = agent.local, sessionId = randomUUID(), ...rest } = options;
  let [offered, include]: string[][] = [[], []];
  const conversationId = randomUUID();
  let memory = new WriteMemory();
  let [position, advances, userTurns] = ['', 0, 0];

  return {
    async tools(messages) {
      const turns = readTurns(messages);
      const count = turns.filter(({ role }) => role === 'user').length;
      const now = hashOf(JSON.stringify(messages));
      // A history that is trimmed to a window gains a user's message without growing.
      if (count > userTurns || (now !== position && turns.at(-1)?.role === 'user'))
        memory = new WriteMemory();
      if (now !== position) advances++;
      [position, userTurns] = [now, count];
      const { skills } = await agent.parts.access.select(
        { messages, offered, include },
        { caller, trace() {} },
      );
      [offered, include] = [skills.map(({ name }) => name), []];
      return skills.map((skill) => toolDefinition(skill, format));
    },
    async dispatch(message) {
      const calls = PROVIDERS[format].callsOf(message as JsonObject);
      if (calls.length === 0) return [];
      // The same message at the same point is the same request, so handing it over twice repeats no write.
      const requestId = hashOf(JSON.stringify([conversationId, advances, calls]));
      const results = await agent.dispatchAll({ ...rest, calls, sessionId, requestId }, caller, memory);
      include.push(...wantedAfter(results));
      return PROVIDERS[format].answer(results.map((result, at) => ({ ...result, id: calls[at].id })));
    },
  };
}
