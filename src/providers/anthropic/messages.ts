import { FALLBACK_NAME } from '../../catalog/skill.js';
import type { JsonObject } from '../../common/json.js';
import { objectsIn, withoutCacheMarkers } from '../message.js';
import type { MessageFormat } from '../provider.js';

export const blocksOf = ({ content }: JsonObject): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : objectsIn(content);

export const isCall = ({ type }: JsonObject) => type === 'tool_use';
export const isSearch = (block: JsonObject) => isCall(block) && block.name === FALLBACK_NAME;
export const isThinking = ({ type }: JsonObject) => type === 'thinking' || type === 'redacted_thinking';

export const resultMessage = (callId: string, fields: JsonObject): JsonObject => ({
  role: 'user',
  content: [{ type: 'tool_result', tool_use_id: callId, ...fields }],
});

export const messages: MessageFormat = {
  isFromModel: ({ role }) => role === 'assistant',
  callsIn: ({ content }) =>
    objectsIn(content)
      .filter(isCall)
      .map(({ id, name, input }) => ({ id: String(id), name: String(name), arguments: input })),
  marksIn: (message) =>
    blocksOf(message)
      .filter(isThinking)
      .flatMap(({ signature, data }) => String(signature ?? data ?? '') || []),
  essenceOf: withoutCacheMarkers,
  result: (callId, content, isError) =>
    resultMessage(callId, { content, ...(isError !== undefined && { is_error: isError }) }),

  /** The results of one message's calls must all be in the next. */
  join(runs) {
    const joined: JsonObject[] = [];
    for (const [first, ...rest] of runs.filter((run) => run.length > 0)) {
      const last = joined.at(-1);
      const isAfterResult = last?.role === 'user' && blocksOf(last).at(-1)?.type === 'tool_result';
      if (isAfterResult && first.role === 'user')
        joined[joined.length - 1] = { ...first, content: [...blocksOf(last), ...blocksOf(first)] };
      else joined.push(first);
      for (const message of rest) joined.push(message);
    }
    return joined;
  },

  restore([written], [returned]) {
    const calls = blocksOf(returned).filter(isCall);
    const content = blocksOf(written).map((block) =>
      isCall(block) && !isSearch(block) ? (calls.shift() ?? block) : block,
    );
    const { cache_control } =
      blocksOf(returned).findLast((block) => block.cache_control && !isCall(block)) ?? {};
    const last = content.findLastIndex((block) => !isThinking(block));
    if (cache_control && last >= 0) content[last] = { ...content[last], cache_control };
    return [{ ...returned, content }];
  },
};
