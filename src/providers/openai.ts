import { withPortablePatterns } from '../catalog/portable-patterns.js';
import { exactFetch } from '../common/exact-stream.js';
import { isObject, type JsonObject } from '../common/json.js';
import { objectsIn } from './message.js';
import type { Connection, Post, RequestTool } from './provider.js';

/* What OpenAI's two protocols have in common. */

export const OPENAI_HOME = 'https://api.openai.com/v1';

export async function connectToOpenAi(path: string, { baseURL, apiKey }: Connection): Promise<Post> {
  const { OpenAI } = await import('openai');
  const client = new OpenAI({ baseURL, apiKey: apiKey || 'none', fetch: exactFetch });
  return (body, options) => client.post(path, { ...options, body, stream: body.stream === true });
}

/** The tools in a `tool_choice`: the one that it forces, or those that it allows. */
export function chosenIn(choice: unknown): JsonObject[] {
  if (!isObject(choice)) return [];
  return [choice, ...objectsIn((isObject(choice.allowed_tools) ? choice.allowed_tools : choice).tools)];
}

/** A function's fields, as they are to be sent. */
export function functionFields(fields: unknown, { description, parameters }: RequestTool): JsonObject {
  return { ...(fields as JsonObject), description, parameters: withPortablePatterns(parameters) };
}

/** OpenAI refuses an empty list of tools, and settings for tools when there are none. */
export const NO_TOOLS = { tools: undefined, tool_choice: undefined, parallel_tool_calls: undefined };

export const demandsCall = (choice: unknown): boolean =>
  choice === 'required' ||
  chosenIn(choice).length === 1 ||
  /"mode":"required"/.test(JSON.stringify(choice) ?? '');
