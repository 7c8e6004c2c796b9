import { FALLBACK_NAME } from '../../catalog/skill.js';
import { isObject, type JsonObject } from '../../common/json.js';
import type { Call } from '../message.js';
import { objectsIn, withoutCacheMarkers } from '../message.js';
import type { MessageFormat } from '../provider.js';

export function readCall(call: JsonObject): Call {
  const { name = '', arguments: args, input } = [call.function, call.custom].find(isObject) ?? call;
  return { id: String(call.id ?? ''), name: String(name), arguments: args ?? input };
}

export const isSearch = (call: JsonObject) => readCall(call).name === FALLBACK_NAME;

/** Gemini signs a message's first call, and wants the signature back on whichever is first. */
export function withSignatureOf(hidden: JsonObject | undefined, call: JsonObject): JsonObject {
  return hidden?.extra_content && !call.extra_content
    ? { ...call, extra_content: hidden.extra_content }
    : call;
}

export const messages: MessageFormat = {
  isFromModel: ({ role }) => role === 'assistant',
  callsIn: ({ tool_calls }) => objectsIn(tool_calls).map(readCall),
  marksIn: () => [],
  // Gateways take Anthropic's cache markers in this protocol too.
  essenceOf: withoutCacheMarkers,
  result: (callId, content) => ({ role: 'tool', tool_call_id: callId, content }),
  join: (runs) => runs.flat(),

  restore([written], [returned]) {
    const calls = objectsIn(returned.tool_calls);
    const tool_calls = objectsIn(written.tool_calls).map((call) =>
      isSearch(call) ? call : { ...calls.shift(), extra_content: call.extra_content },
    );
    return [
      {
        ...returned,
        ...written,
        tool_calls: tool_calls.length > 0 ? tool_calls : undefined,
      },
    ];
  },
};
