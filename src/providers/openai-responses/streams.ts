import { isObject, type JsonObject } from '../../common/json.js';
import { objectsIn } from '../message.js';
import type { StreamFilter, StreamReader } from '../provider.js';
import { isSearch } from './messages.js';

const isLast = ({ type, response }: JsonObject) =>
  /^response\.(completed|incomplete|failed)$/.test(String(type)) && isObject(response);

/** A response repeats the tools that it was asked with. */
export const withClientTools = (response: JsonObject, { tools }: JsonObject): JsonObject =>
  tools && response.tools ? { ...response, tools } : response;

/** Only the text, the finished items and the last event are read, for servers differ in the rest. */
export function streamReader(): StreamReader {
  const items: unknown[] = [];
  let response: JsonObject = {};
  let isComplete = false;
  return {
    add(event) {
      if (event.type === 'response.output_item.done') items.push(event.item);
      if (isObject(event.response)) response = event.response;
      isComplete ||= isLast(event);
      return event.type === 'response.output_text.delta' ? String(event.delta) : undefined;
    },
    get isComplete() {
      return isComplete;
    },
    // ChatGPT's server ends its streams with an empty output.
    response: () => (objectsIn(response.output).length > 0 ? response : { ...response, output: items }),
  };
}

export function streamFilter(request: JsonObject): StreamFilter {
  /** The fallback's items, by id and by index: servers differ in which their events carry. */
  const hidden = new Set<unknown>();
  const earlier: JsonObject[] = [];
  let reader = streamReader();
  let last: JsonObject | undefined;
  let firstId: unknown;
  let [round, sequence] = [0, 0];

  const output = () => objectsIn(reader.response().output);
  const shown = () => output().filter((item) => !isSearch(item));

  function forClient(event: JsonObject): JsonObject {
    const { output_index: index, response } = event;
    const number = sequence++;
    const changed = isObject(response) ? { ...event, response: withClientTools(response, request) } : event;
    if (round === 0 && hidden.size === 0) return changed;
    const skipped = [...hidden].filter((mark) => typeof mark === 'number' && mark < Number(index)).length;
    return {
      ...changed,
      ...('sequence_number' in event && { sequence_number: number }),
      ...(typeof index === 'number' && { output_index: earlier.length + index - skipped }),
    };
  }

  return {
    pass(event) {
      const { item, item_id, output_index, response } = event;
      reader.add(event);
      if (isObject(response)) firstId ??= response.id;
      if (isLast(event)) last = event;
      if (isObject(item) && isSearch(item))
        for (const mark of [item.id, item.call_id, output_index]) if (mark !== undefined) hidden.add(mark);
      const isRestart = round > 0 && isObject(response);
      const isHidden = (isObject(item) && isSearch(item)) || hidden.has(item_id) || hidden.has(output_index);
      return event === last || isRestart || isHidden ? [] : [forClient(event)];
    },
    nextRound() {
      earlier.push(...shown());
      hidden.clear();
      [reader, last] = [streamReader(), undefined];
      round++;
    },
    end(usage) {
      if (!last) return [];
      if (round === 0 && !output().some(isSearch)) return [forClient(last)];
      // Clients refuse a stream whose id changes.
      const whole = { id: firstId, output: [...earlier, ...shown()], ...(usage && { usage }) };
      return [forClient({ ...last, response: { ...reader.response(), ...whole } })];
    },
  };
}
