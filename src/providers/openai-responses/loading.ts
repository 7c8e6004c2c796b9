import { fallbackDefinition } from '../../catalog/fallback.js';
import type { Loading, NativeSearch } from '../provider.js';
import { messages } from './messages.js';
import { holdersIn } from './requests.js';
import { writeTools } from './tools.js';

/** GPT-5.4 or later, but for the smallest models and those made for ChatGPT. */
function isRecent(model: unknown): boolean {
  const [, major, minor = 0] =
    String(model).match(/(?:^|\/)gpt-(\d)(?:\.(\d+))?\b(?!.*-(?:nano|chat))/) ?? [];
  return Number(major) > 5 || (Number(major) === 5 && Number(minor) >= 4);
}

export const additionalTools: Loading = {
  name: 'additional_tools',
  suits: (body) => isRecent(body.model) || holdersIn(body).length > 0,
  canAdd: () => true,
  add: (tools) => [{ type: 'additional_tools', role: 'developer', tools: writeTools(tools) }],
  answer: (callId, text, tools) => [messages.result(callId, text), ...additionalTools.add(tools)],
};

const { description, parameters } = fallbackDefinition;

export const nativeSearch: NativeSearch = {
  name: 'tool_search_call',
  tools: (loaded) => [
    ...writeTools(loaded),
    { type: 'tool_search', execution: 'client', description, parameters },
  ],
  answer: (callId, _, found) => ({
    type: 'tool_search_output',
    call_id: callId,
    execution: 'client',
    status: 'completed',
    tools: writeTools(found),
  }),
};
