import { isObject, type JsonObject } from '../common/json.js';

/** A message with its provider's shape taken away. */
export interface Turn {
  role: 'user' | 'assistant';
  text: string;
  /** The names of the tools that it called. */
  called: string[];
}

const TEXT_PARTS = new Set(['text', 'input_text', 'output_text']);
const CALL_PARTS = new Set(['tool_use', 'tool-call', 'function_call']);

/**
 * Reads OpenAI (Chat and Responses), Anthropic and AI SDK messages. System prompts and tool results are left out:
 * they are not what the user asked for, and a result must not be able to steer which tools are offered.
 */
export function readTurns(messages: readonly object[]): Turn[] {
  return messages.filter(isObject).flatMap((message): Turn[] => {
    const role = message.type === 'function_call' ? 'assistant' : message.role;
    if (role !== 'user' && role !== 'assistant') return [];
    const parts = Array.isArray(message.content) ? message.content : [message.content];
    const text = parts.map(textOf).filter(Boolean).join('\n').trim();
    const called = role === 'assistant' ? calledIn(message, parts) : [];
    return text || called.length > 0 ? [{ role, text, called }] : [];
  });
}

function textOf(part: unknown): string {
  const text = isObject(part) && TEXT_PARTS.has(String(part.type ?? 'text')) ? part.text : part;
  return typeof text === 'string' ? text : '';
}

function calledIn(message: JsonObject, parts: unknown[]): string[] {
  const inParts = [message, ...parts].filter((part) => isObject(part) && CALL_PARTS.has(String(part.type)));
  return [...inParts, ...(Array.isArray(message.tool_calls) ? message.tool_calls : [])]
    .filter(isObject)
    .map((call) => (isObject(call.function) ? call.function.name : (call.name ?? call.toolName)))
    .filter((name) => typeof name === 'string');
}
