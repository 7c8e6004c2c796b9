import { isObject, type JsonObject } from '../common/json.js';
import { PROVIDERS } from './index.js';
import type { Call } from './message.js';
import { objectsIn, systemTextsIn, textsIn } from './message.js';

/** A message with its provider's shape taken away. */
export interface Turn {
  role: 'user' | 'assistant';
  text: string;
  /** The names of the tools that it called. */
  called: string[];
}

/** Coding agents put notes of their own into the user's messages. */
const AGENT_NOTE = /^\s*<(system-reminder|environment_context)>.*<\/\1>\s*$/s;

const aiSdkCalls = ({ content }: JsonObject): Call[] =>
  objectsIn(content)
    .filter(({ type }) => type === 'tool-call')
    .map(({ toolCallId, toolName, input }) => ({
      id: String(toolCallId),
      name: String(toolName),
      arguments: input,
    }));

/** The calls of a message in any provider's shape, or the AI SDK's. */
export function callsIn(message: object): Call[] {
  if (!isObject(message) || (message.role ?? 'assistant') !== 'assistant') return [];
  return [...PROVIDERS.flatMap(({ messages }) => messages.callsIn(message)), ...aiSdkCalls(message)];
}

export function textIn({ content }: JsonObject): string {
  return textsIn(content)
    .filter((text) => !AGENT_NOTE.test(text))
    .join('\n')
    .trim();
}

/**
 * Reads messages in any of those shapes. System prompts and tool results are left out: they are not what the user
 * asked for, and a result must not be able to steer which tools are offered.
 */
export function readTurns(messages: readonly object[]): Turn[] {
  return messages.filter(isObject).flatMap((message): Turn[] => {
    const called = callsIn(message).map(({ name }) => name);
    const role = called.length > 0 ? 'assistant' : message.role;
    if (role !== 'user' && role !== 'assistant') return [];
    const text = textIn(message);
    return text || called.length > 0 ? [{ role, text, called }] : [];
  });
}

export const isUserTurn = (message: object) => readTurns([message])[0]?.role === 'user';

export const systemPromptIn = (messages: readonly object[]) => systemTextsIn(objectsIn(messages)).join('\n');
