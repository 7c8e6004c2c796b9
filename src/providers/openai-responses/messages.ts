import { FALLBACK_NAME } from '../../catalog/skill.js';
import type { JsonObject } from '../../common/json.js';
import type { Call } from '../message.js';
import type { MessageFormat } from '../provider.js';
import { fullName } from './tools.js';

export function readCall(item: JsonObject): Call {
  const { type, call_id, id, name, namespace, arguments: args, input } = item;
  return {
    id: String(call_id ?? id ?? ''),
    name: fullName(name ?? type, namespace),
    arguments: args ?? input,
  };
}

const isNamedCall = ({ type }: JsonObject) => type === 'function_call' || type === 'custom_tool_call';

export const isSearch = ({ type, name, namespace }: JsonObject) =>
  type === 'function_call' && name === FALLBACK_NAME && !namespace;

export const isResult = ({ type }: JsonObject) => /_(output|response)$/.test(String(type));

const isReference = ({ type, role, id }: JsonObject) =>
  type === 'item_reference' || (!type && !role && Boolean(id));

/** A hosted tool's result is part of the model's reply. */
const isFromModel = (item: JsonObject) =>
  item.role ? item.role === 'assistant' : !isResult(item) || item.execution === 'server';

export const messages: MessageFormat = {
  hasItems: true,
  isFromModel,
  isReference,
  callsIn: (item) => (isNamedCall(item) ? [readCall(item)] : []),
  marksIn: ({ id, encrypted_content }) => [encrypted_content, id].filter((mark) => typeof mark === 'string'),
  essenceOf: (message) => JSON.stringify(message),
  result: (callId, output) => ({ type: 'function_call_output', call_id: callId, output }),

  /** Tools that a search found are added after the results of the calls beside it. */
  join(runs) {
    const items: JsonObject[] = [];
    const waiting: JsonObject[] = [];
    for (const item of runs.flat()) {
      const isAfterResult = items.length > 0 && isResult(items[items.length - 1]);
      if (item.type === 'additional_tools' && isAfterResult) waiting.push(item);
      else items.push(...(isResult(item) ? [] : waiting.splice(0)), item);
    }
    return [...items, ...waiting];
  },

  restore: (written, returned) =>
    written.map((item) => {
      const copy = isNamedCall(item) && returned.find(({ call_id }) => call_id === item.call_id);
      return copy && !isSearch(item) ? { ...item, ...copy } : item;
    }),
};
