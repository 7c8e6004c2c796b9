import { assistantMessage, objectsIn } from '../message.js';
import { connectToOpenAi } from '../openai.js';
import type { ClientFormat } from '../provider.js';
import { messages } from './messages.js';

/** The whole conversation is sent each time, because some servers keep none. */
export const client: ClientFormat = {
  variablePrefix: 'OPENAI',
  isDemandedBy: (error) => /^4\d\d .*(\/responses|responses api|reasoning_effort)/is.test(error),
  connect: (connection) => connectToOpenAi('/responses', connection),

  newRequest: (parameters, system) => ({
    ...parameters,
    input: system ? [{ role: 'system', content: system }] : [],
  }),

  fromMessage({ role, content, tool_calls = [], tool_call_id, response_items }) {
    if (role === 'tool') return [messages.result(String(tool_call_id), content ?? '')];
    const calls = tool_calls.map(({ id, function: call }) => ({
      type: 'function_call',
      call_id: id,
      ...call,
    }));
    if (!response_items) return [...(content ? [{ role, content }] : []), ...calls];
    return response_items.map((item) =>
      item.type === 'function_call' ? { ...item, ...calls.shift() } : item,
    );
  },

  toMessage({ messages: items }) {
    const parts = items.flatMap(({ type, content }) => (type === 'message' ? objectsIn(content) : []));
    const text = parts.map(({ text, refusal }) => text ?? refusal ?? '').join('');
    const calls = items.filter(({ type }) => type === 'function_call').flatMap(messages.callsIn);
    return { ...assistantMessage(text, calls), response_items: items };
  },
};
