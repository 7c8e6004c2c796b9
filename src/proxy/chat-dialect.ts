import { FALLBACK_NAME } from '../catalog/skill.js';
import { replayable } from '../chat/calls.js';
import { firstChoice, replyOfCompletion } from '../chat/llm/chat-completions.js';
import { MessageBuilder } from '../chat/llm/chat-deltas.js';
import { isObject, type JsonObject, toArray } from '../common/json.js';
import type { Dialect, StreamFilter } from './dialect.js';

const nameOf = (call: JsonObject) => (isObject(call.function) ? call.function.name : undefined);
const callsIn = (message: unknown) => (isObject(message) ? toArray(message.tool_calls).filter(isObject) : []);

/** The same completion or chunk, with other calls. */
function withCalls(
  completion: JsonObject,
  field: 'message' | 'delta',
  calls: JsonObject[],
  finish?: unknown,
): JsonObject {
  const choice = firstChoice(completion) ?? {};
  const message = { ...(choice[field] as JsonObject), tool_calls: calls.length > 0 ? calls : undefined };
  return {
    ...completion,
    choices: [{ ...choice, [field]: message, finish_reason: finish ?? choice.finish_reason }],
  };
}

function streamFilter(): StreamFilter {
  let builder = new MessageBuilder();
  /** By upstream index: where the client sees each call, or -1 for the fallback. */
  const places = new Map<unknown, number>();
  const visible = new WeakMap<JsonObject, JsonObject>();
  let [shown, isHiding, isEnding] = [0, false, false];

  function filtered(chunk: JsonObject, pieces: JsonObject[]): JsonObject {
    const kept = pieces.flatMap((piece) => {
      const opens = !places.has(piece.index) || (piece.index === undefined && nameOf(piece));
      if (opens) places.set(piece.index, nameOf(piece) === FALLBACK_NAME ? -1 : shown++);
      const index = places.get(piece.index);
      isHiding ||= index === -1;
      return index === -1 ? [] : [{ ...piece, index }];
    });
    return isHiding && pieces.length > 0 ? withCalls(chunk, 'delta', kept) : chunk;
  }

  return {
    pass(chunk) {
      const { delta, finish_reason } = firstChoice(chunk) ?? {};
      if (isObject(delta)) builder.add(delta);
      const result = filtered(chunk, callsIn(delta));
      visible.set(chunk, result);
      isEnding ||= Boolean(finish_reason);
      return isEnding ? 'end' : result;
    },
    finishRound() {
      const response = isEnding ? { choices: [{ message: builder.message }] } : undefined;
      builder = new MessageBuilder();
      places.clear();
      isEnding = false;
      return response;
    },
    ending(chunk) {
      const result = visible.get(chunk) ?? chunk;
      return isHiding && shown === 0 && firstChoice(chunk)?.finish_reason === 'tool_calls'
        ? withCalls(result, 'delta', [], 'stop')
        : result;
    },
  };
}

export const chatDialect: Dialect = {
  format: 'openai',
  messagesOf: (body) => toArray(body.messages).filter(isObject),
  callsOf: (response) =>
    (isObject(firstChoice(response)?.message) && replyOfCompletion(response).message.tool_calls) || [],
  withoutFallback(response) {
    const calls = callsIn(firstChoice(response)?.message).filter((call) => nameOf(call) !== FALLBACK_NAME);
    return withCalls(response, 'message', calls, calls.length > 0 ? undefined : 'stop');
  },
  resultOf: ({ id }, content) => ({ role: 'tool', tool_call_id: id, content }),
  extend(body, { response, results = [] }) {
    if (!response) return body;
    const { message } = replyOfCompletion(response);
    const tool_calls = message.tool_calls?.map((call, at) => ({
      ...call,
      id: String(results[at].tool_call_id),
    }));
    return {
      ...body,
      messages: [...toArray(body.messages), replayable({ ...message, tool_calls }), ...results],
    };
  },
  streamFilter,
};
