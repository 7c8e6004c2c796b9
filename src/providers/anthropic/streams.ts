import { objectIn } from '../../common/exact-json.js';
import { isObject, type JsonObject, toArray } from '../../common/json.js';
import type { StreamFilter, StreamReader } from '../provider.js';
import { isCall, isSearch } from './messages.js';

const fieldsOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

export const stopWithoutCalls = (fields: JsonObject): JsonObject =>
  fields.stop_reason === 'tool_use' ? { ...fields, stop_reason: 'end_turn' } : fields;

function extend(block: JsonObject, { type, citation, ...pieces }: JsonObject): void {
  if (citation) block.citations = [...toArray(block.citations ?? []), citation];
  for (const [field, piece] of Object.entries(pieces))
    block[field] = typeof piece === 'string' ? `${block[field] ?? ''}${piece}` : piece;
}

export function streamReader(): StreamReader {
  const blocks = new Map<unknown, JsonObject>();
  let message: JsonObject = {};
  let isComplete = false;
  return {
    add({ type, index, message: opening, content_block, delta, usage }) {
      const block = blocks.get(index);
      if (type === 'message_start') message = fieldsOf(opening);
      if (type === 'content_block_start') blocks.set(index, { ...fieldsOf(content_block) });
      if (type === 'content_block_delta' && block) extend(block, fieldsOf(delta));
      if (type === 'message_delta') {
        const totals = Object.entries(fieldsOf(usage)).filter(([, count]) => count !== null);
        message = {
          ...message,
          ...fieldsOf(delta),
          usage: { ...fieldsOf(message.usage), ...Object.fromEntries(totals) },
        };
        isComplete = true;
      }
      const { text } = fieldsOf(delta);
      return typeof text === 'string' ? text : undefined;
    },
    get isComplete() {
      return isComplete;
    },
    response() {
      const streamed = [...blocks.values()].map(({ partial_json, ...block }) =>
        partial_json ? { ...block, input: objectIn(String(partial_json)) ?? {} } : block,
      );
      return { ...message, content: [...toArray(message.content ?? []), ...streamed] };
    },
  };
}

export function streamFilter(): StreamFilter {
  /** By upstream index: where the client sees each block. The fallback's has none. */
  const places = new Map<unknown, number>();
  let held: JsonObject[] = [];
  let shown = 0;
  let [hasStarted, hasCalls] = [false, false];

  return {
    pass(event) {
      const { type, index, content_block, message } = event;
      if (type === 'message_delta' || type === 'message_stop') {
        held.push(event);
        return [];
      }
      if (type === 'message_start') {
        if (hasStarted) return [];
        hasStarted = true;
        const given = toArray(fieldsOf(message).content ?? []).map(fieldsOf);
        [shown, hasCalls] = [given.length, given.some(isCall)];
      }
      if (type === 'content_block_start' && !isSearch(fieldsOf(content_block))) {
        places.set(index, shown++);
        hasCalls ||= isCall(fieldsOf(content_block));
      }
      if (index === undefined) return [event];
      const place = places.get(index);
      return place === undefined ? [] : [place === index ? event : { ...event, index: place }];
    },
    nextRound() {
      places.clear();
      held = [];
    },
    end: (usage) =>
      held.map((event) => {
        if (event.type !== 'message_delta') return event;
        const delta = hasCalls ? event.delta : stopWithoutCalls(fieldsOf(event.delta));
        return usage || delta !== event.delta ? { ...event, delta, usage: usage ?? event.usage } : event;
      }),
  };
}
