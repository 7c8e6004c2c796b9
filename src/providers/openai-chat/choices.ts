import type { JsonObject } from '../../common/json.js';
import { objectsIn } from '../message.js';

export const firstChoice = (completion: JsonObject): JsonObject | undefined =>
  objectsIn(completion.choices)[0];

/** The same completion or chunk, with other calls. If it `isLast`, the client is not told to expect any. */
export function withCalls(
  completion: JsonObject,
  field: 'message' | 'delta',
  calls: JsonObject[],
  { isLast = false } = {},
): JsonObject {
  const choice = firstChoice(completion) ?? {};
  const message = { ...(choice[field] as JsonObject), tool_calls: calls.length > 0 ? calls : undefined };
  const finish_reason = isLast && choice.finish_reason === 'tool_calls' ? 'stop' : choice.finish_reason;
  return { ...completion, choices: [{ ...choice, [field]: message, finish_reason }] };
}
