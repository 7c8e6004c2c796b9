import { randomUUID } from 'node:crypto';
import type { Skill } from '../../catalog/skill.js';
import type { JsonObject } from '../../common/json.js';

/** Conversations are kept in Chat Completions shape, with whatever else a server put in them. */
export interface Message extends JsonObject {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string | null;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
  /** Items that a Responses server needs back, such as its reasoning. */
  response_items?: JsonObject[];
}

export interface ToolCall extends JsonObject {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
}

export interface Reply {
  message: Message;
  /** It stopped at the token limit. */
  isCutOff: boolean;
}

export interface Protocol {
  path: string;
  request(messages: readonly Message[], tools: readonly Skill[]): JsonObject;
  /** Joins a stream into the response that it stands for. */
  collect(events: AsyncIterable<JsonObject>, onText: (text: string) => void): Promise<JsonObject>;
  replyOf(response: JsonObject): Reply;
}

/** Servers leave out ids or repeat them, and give arguments as an object or not at all. */
export function toolCallsOf(
  given: (JsonObject & { id?: unknown; function?: { name?: unknown; arguments?: unknown } })[],
): { tool_calls?: ToolCall[] } {
  const calls = given.map((call, at): ToolCall => {
    const { name = '', arguments: args } = call.function ?? {};
    const isUsable =
      typeof call.id === 'string' && call.id && given.findIndex(({ id }) => id === call.id) === at;
    return {
      ...call,
      id: isUsable ? String(call.id) : `call_${randomUUID().replaceAll('-', '').slice(0, 24)}`,
      type: 'function',
      function: {
        name: String(name),
        arguments: typeof args === 'string' ? args : JSON.stringify(args ?? {}),
      },
    };
  });
  return calls.length > 0 ? { tool_calls: calls } : {};
}
