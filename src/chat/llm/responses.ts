import { toolDefinition } from '../../catalog/tool-definition.js';
import { isObject, type JsonObject, toArray } from '../../common/json.js';
import { type Message, type Protocol, type Reply, toolCallsOf } from './protocol.js';

export const LAST_EVENTS = ['response.completed', 'response.incomplete', 'response.failed'];

export function itemsOf({
  role,
  content,
  tool_calls = [],
  tool_call_id,
  response_items,
}: Message): JsonObject[] {
  if (role === 'tool') return [{ type: 'function_call_output', call_id: tool_call_id, output: content }];
  const calls = tool_calls.map(({ id, function: call }) => ({ type: 'function_call', call_id: id, ...call }));
  if (!response_items) return [...(content ? [{ role, content }] : []), ...calls];
  return response_items.map((item) => (item.type === 'function_call' ? { ...item, ...calls.shift() } : item));
}

export function replyOfResponse(response: JsonObject): Reply {
  if (isObject(response.error)) throw new Error(String(response.error.message));
  if (!Array.isArray(response.output)) throw new Error('the answer holds no output');
  const items = response.output.filter(isObject);
  const parts = items
    .flatMap((item) => (item.type === 'message' ? toArray(item.content) : []))
    .filter(isObject);
  const calls = items
    .filter(({ type }) => type === 'function_call')
    .map((item) => ({ id: item.call_id, function: item }));
  const content = parts.map(({ text, refusal }) => text ?? refusal ?? '').join('') || null;
  return {
    message: { role: 'assistant', content, ...toolCallsOf(calls), response_items: items },
    isCutOff: response.status === 'incomplete',
  };
}

/** The whole conversation is sent each time, because some servers keep none. */
export const responses: Protocol = {
  path: '/responses',
  request: (messages, tools) => ({
    input: messages.flatMap(itemsOf),
    ...(tools.length > 0 && { tools: tools.map((skill) => toolDefinition(skill, 'responses')) }),
  }),

  // Only the text and the last event are read, for servers differ in the rest.
  async collect(events, onText) {
    let response: unknown;
    const items: unknown[] = [];
    for await (const event of events) {
      if (event.type === 'response.output_text.delta') onText(String(event.delta));
      if (event.type === 'response.output_item.done') items.push(event.item);
      if (LAST_EVENTS.includes(String(event.type))) response = event.response;
    }
    if (!isObject(response)) throw new Error('the stream ended before the answer did');
    return toArray(response.output).length > 0 ? response : { ...response, output: items };
  },

  replyOf: replyOfResponse,
};
