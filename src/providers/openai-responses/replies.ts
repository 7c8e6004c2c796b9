import { isObject, type JsonObject } from '../../common/json.js';
import { objectsIn } from '../message.js';
import type { Reply, ReplyFormat } from '../provider.js';
import { usageOf } from '../usage.js';
import { isResult, isSearch, readCall } from './messages.js';
import { streamFilter, streamReader, withClientTools } from './streams.js';

/** Functions, custom tools, shells, patches and approvals: all but what the provider ran itself. */
function clientCalls(items: JsonObject[]): JsonObject[] {
  const answered = new Set(items.filter(isResult).map(({ call_id }) => call_id));
  return items.filter(
    ({ type, call_id, execution }) =>
      type === 'mcp_approval_request' ||
      type === 'function_call' ||
      (String(type).endsWith('_call') && call_id && !answered.has(call_id) && execution !== 'server'),
  );
}

function finishOf({ status, incomplete_details }: JsonObject, items: JsonObject[]): Reply['finish'] {
  const isRefusal = items.some(({ content }) => objectsIn(content).some(({ type }) => type === 'refusal'));
  if (isRefusal || objectsIn(incomplete_details)[0]?.reason === 'content_filter') return 'content_filter';
  return status === 'incomplete' ? 'length' : 'stop';
}

/** Reasoning that was neither stored nor given to us cannot be sent back, and nor can the ids that lead to it. */
function replayable(items: JsonObject[], { store }: JsonObject): JsonObject[] {
  const isLost = ({ type, encrypted_content, content }: JsonObject) =>
    store === false && type === 'reasoning' && !encrypted_content && objectsIn(content).length === 0;
  return items.some(isLost) ? items.filter((item) => !isLost(item)).map(({ id, ...item }) => item) : items;
}

export const replies: ReplyFormat = {
  read(response, request = {}) {
    const { id, error, output, usage } = response;
    if (isObject(error)) throw new Error(String(error.message));
    if (!Array.isArray(output)) throw new Error('the answer holds no output');
    const items = objectsIn(output);
    return {
      id: typeof id === 'string' ? id : undefined,
      messages: replayable(items, request),
      calls: clientCalls(items).map(readCall),
      finish: finishOf(response, items),
      usage: isObject(usage)
        ? usageOf(
            usage.input_tokens,
            objectsIn(usage.input_tokens_details)[0]?.cached_tokens,
            usage.output_tokens,
          )
        : undefined,
    };
  },

  hideSearches(response, request) {
    const items = objectsIn(response.output);
    if (!items.some(isSearch)) return withClientTools(response, request);
    const shown = items.filter((item) => !isSearch(item));
    // Reasoning is refused when it comes back with nothing after it.
    const output = shown.slice(0, shown.findLastIndex(({ type }) => type !== 'reasoning') + 1);
    return withClientTools({ ...response, output }, request);
  },

  streamReader,
  streamFilter,
};
