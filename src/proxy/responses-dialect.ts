import { FALLBACK_NAME } from '../catalog/skill.js';
import { replayable } from '../chat/calls.js';
import { itemsOf, LAST_EVENTS, replyOfResponse } from '../chat/llm/responses.js';
import { isObject, type JsonObject, toArray } from '../common/json.js';
import type { Dialect, StreamFilter } from './dialect.js';

const isFallback = (item: unknown) =>
  isObject(item) && item.type === 'function_call' && item.name === FALLBACK_NAME;
const visibleIn = (response?: JsonObject) => toArray(response?.output).filter((item) => !isFallback(item));

const messagesOf = ({ input }: JsonObject) =>
  typeof input === 'string' ? [{ role: 'user', content: input }] : toArray(input).filter(isObject);

function streamFilter(): StreamFilter {
  /** The fallback's items, by id and by index: servers differ in which their events carry. */
  const hidden = new Set<unknown>();
  let [round, sequence] = [0, 0];
  let last: JsonObject | undefined;
  let firstId: unknown;
  let earlier: unknown[] = [];
  let all: unknown[] = [];
  let hasChanged = false;

  function renumbered(event: JsonObject): JsonObject {
    const number = sequence++;
    if (!hasChanged) return event;
    const index = event.output_index;
    const skipped = [...hidden].filter((mark) => typeof mark === 'number' && mark < Number(index)).length;
    return {
      ...event,
      ...('sequence_number' in event && { sequence_number: number }),
      ...(typeof index === 'number' && { output_index: earlier.length + index - skipped }),
    };
  }

  return {
    pass(event) {
      const { type, item, item_id, output_index, response } = event;
      earlier = all;
      if (LAST_EVENTS.includes(String(type)) && isObject(response)) {
        last = response;
        hasChanged ||= toArray(response.output).some(isFallback);
        return 'end';
      }
      if (isObject(item) && isFallback(item)) {
        hasChanged = true;
        for (const mark of [item.id, item.call_id, output_index]) if (mark !== undefined) hidden.add(mark);
        return undefined;
      }
      const isRestart = round > 0 && (type === 'response.created' || type === 'response.in_progress');
      return isRestart || hidden.has(item_id) || hidden.has(output_index) ? undefined : renumbered(event);
    },
    finishRound() {
      const response = last;
      firstId ??= response?.id;
      all = [...all, ...visibleIn(response)];
      hidden.clear();
      last = undefined;
      round++;
      return response;
    },
    ending: (event) =>
      hasChanged
        ? renumbered({ ...event, response: { ...(event.response as JsonObject), id: firstId, output: all } })
        : event,
  };
}

export const responsesDialect: Dialect = {
  format: 'responses',
  messagesOf,
  callsOf: (response) =>
    (Array.isArray(response.output) && !response.error && replyOfResponse(response).message.tool_calls) || [],
  withoutFallback: (response) => ({ ...response, output: visibleIn(response) }),
  resultOf: ({ id }, output) => ({ type: 'function_call_output', call_id: id, output }),
  extend(body, { before = [], response, results = [] }) {
    const replied = response ? itemsOf(replayable(replyOfResponse(response).message)) : [];
    return before.length > 0 || response
      ? { ...body, input: [...before, ...messagesOf(body), ...replied, ...results] }
      : body;
  },
  streamFilter,
};
