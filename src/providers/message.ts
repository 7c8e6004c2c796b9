import { randomUUID } from 'node:crypto';
import { stringifyExactly } from '../common/exact-json.js';
import { isObject, type JsonObject, toArray } from '../common/json.js';

/** A call as the model wrote it. */
export interface Call {
  id: string;
  name: string;
  /** An object, or the model's raw string. */
  arguments: unknown;
}

/** Our own conversations are kept in Chat Completions shape, with whatever else a server put in them. */
export interface Message extends JsonObject {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string | null;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
  /** The tools that were first offered after this message. */
  added?: string[];
  /** What another protocol needs back of its reply, such as its reasoning. */
  [original: `${string}_items`]: JsonObject[] | undefined;
}

export interface ToolCall extends JsonObject {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
}

export const objectsIn = (list: unknown): JsonObject[] => toArray(list).filter(isObject);

const TEXT_PARTS = new Set(['text', 'input_text', 'output_text']);

/** The texts in a message's content, which every protocol writes as a string or as a list of parts. */
export function textsIn(content: unknown): string[] {
  return toArray(content).flatMap((part) => {
    const text = isObject(part) && TEXT_PARTS.has(String(part.type ?? 'text')) ? part.text : part;
    return typeof text === 'string' && text ? [text] : [];
  });
}

export const systemTextsIn = (messages: readonly JsonObject[]): string[] =>
  messages.flatMap(({ role, content }) =>
    role === 'system' || role === 'developer' ? textsIn(content) : [],
  );

/** Servers leave out ids or repeat them, and give arguments as an object or not at all. */
export function toolCallsOf(calls: readonly Call[]): ToolCall[] {
  return calls.map(({ id, name, arguments: args }, at) => {
    const isUsable = id && calls.findIndex((call) => call.id === id) === at;
    return {
      id: isUsable ? id : `call_${randomUUID().replaceAll('-', '').slice(0, 24)}`,
      type: 'function',
      function: { name, arguments: typeof args === 'string' ? args : stringifyExactly(args ?? {}) },
    };
  });
}

export function assistantMessage(text: string, calls: readonly Call[]): Message {
  return {
    role: 'assistant',
    content: text || null,
    ...(calls.length > 0 && { tool_calls: toolCallsOf(calls) }),
  };
}

/** A message as text. A client that moves a cache marker onto it also turns its string into a list of parts. */
export function withoutCacheMarkers(message: JsonObject): string {
  return JSON.stringify(message, (field, value: unknown) => {
    if (field === 'content' && typeof value === 'string') return [{ type: 'text', text: value }];
    return field === 'cache_control' ? undefined : value;
  });
}
