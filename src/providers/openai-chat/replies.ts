import { objectIn } from '../../common/exact-json.js';
import { isObject, type JsonObject } from '../../common/json.js';
import { objectsIn, textsIn, toolCallsOf } from '../message.js';
import type { Reply, ReplyFormat } from '../provider.js';
import { usageOf } from '../usage.js';
import { firstChoice, withCalls } from './choices.js';
import { isSearch, readCall, withSignatureOf } from './messages.js';
import { streamFilter, streamReader } from './streams.js';

const FINISHES: Record<string, Reply['finish']> = { length: 'length', content_filter: 'content_filter' };

/** Some servers fail on their own message if it comes back with a call that is not whole. */
function replayableCalls(given: JsonObject[]): JsonObject[] {
  return toolCallsOf(given.map(readCall)).map((call, at) => {
    const isBroken = isSearch(call) && !objectIn(call.function.arguments);
    const mended = isBroken ? { ...call, function: { ...call.function, arguments: '{}' } } : call;
    return given[at].custom ? given[at] : { ...given[at], ...mended };
  });
}

export const replies: ReplyFormat = {
  /** It takes a completion, one of its choices, or a choice's message. */
  read(response) {
    const choice = firstChoice(response) ?? response;
    const message = 'content' in choice || 'tool_calls' in choice ? choice : choice.message;
    if (!isObject(message)) throw new Error('the answer holds no message');
    const { tool_calls, content, ...rest } = message;
    const calls = objectsIn(tool_calls);
    const { usage } = response;
    const finish = rest.refusal ? 'content_filter' : choice.finish_reason;
    return {
      messages: [
        {
          ...rest,
          role: 'assistant',
          content: textsIn(content ?? rest.refusal).join('') || null,
          ...(calls.length > 0 && { tool_calls: replayableCalls(calls) }),
        },
      ],
      calls: calls.map(readCall),
      finish: finish ? (FINISHES[String(finish)] ?? 'stop') : undefined,
      usage: isObject(usage)
        ? usageOf(
            usage.prompt_tokens,
            objectsIn(usage.prompt_tokens_details)[0]?.cached_tokens,
            usage.completion_tokens,
          )
        : undefined,
    };
  },

  hideSearches(response) {
    const calls = objectsIn(objectsIn(firstChoice(response)?.message)[0]?.tool_calls);
    if (!calls.some(isSearch)) return response;
    const shown = calls
      .filter((call) => !isSearch(call))
      .map((call, at) => (at === 0 ? withSignatureOf(calls[0], call) : call));
    return withCalls(response, 'message', shown, { isLast: shown.length === 0 });
  },

  streamReader,
  streamFilter,
};
