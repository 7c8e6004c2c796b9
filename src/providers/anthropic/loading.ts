import { fallbackDefinition } from '../../catalog/fallback.js';
import { hashOf } from '../../common/hash.js';
import { isObject, type JsonObject } from '../../common/json.js';
import type { Loading, NativeSearch, RequestTool } from '../provider.js';
import { addBeta, claudeIn } from './features.js';
import { messages, resultMessage } from './messages.js';
import { requests, writeTools } from './requests.js';

/** The API refuses more deferred tools than this. */
const MAX_DEFERRED = 10_000;

const fits = ({ tools }: JsonObject) => !Array.isArray(tools) || tools.length <= MAX_DEFERRED;
const endsWithUser = (history: readonly JsonObject[]) => history.at(-1)?.role === 'user';

/** A result may hold references or text, but not both. */
const references = (callId: string, tools: RequestTool[]) =>
  resultMessage(callId, { content: tools.map(({ name }) => ({ type: 'tool_reference', tool_name: name })) });

/** Only a search's result can hold a reference, so tools are added by a search that the model did not make. */
export const toolReference: Loading = {
  name: 'tool_reference',
  defers: true,
  suits: (body) => claudeIn(body.model).version >= 4.5 && fits(body),
  // With a thinking budget, a turn's first call must come with thinking, which only the model can sign.
  canAdd: ({ thinking }, history) =>
    endsWithUser(history) && !(isObject(thinking) && thinking.type === 'enabled'),
  add(tools) {
    const id = `toolu_${hashOf(tools.map(({ name }) => name).join())}`;
    const input = { request: 'The tools for this message.' };
    return [
      { role: 'assistant', content: [{ type: 'tool_use', id, name: fallbackDefinition.name, input }] },
      references(id, tools),
    ];
  },
  answer: (callId, _, tools) => [references(callId, tools)],
};

export const toolAddition: Loading = {
  ...toolReference,
  name: 'tool_addition',
  suits(body) {
    const { family, version } = claudeIn(body.model);
    return family !== 'sonnet' && family !== 'haiku' && version >= 4.8 && fits(body);
  },
  setHeaders: (headers) => addBeta(headers, 'mid-conversation-tool-changes-2026-07-01'),
  canAdd: (_, history) => endsWithUser(history),
  add: (tools) => [
    {
      role: 'system',
      content: tools.map(({ name }) => ({ type: 'tool_addition', tool: { type: 'tool_reference', name } })),
    },
  ],
};

export const nativeSearch: NativeSearch = {
  name: fallbackDefinition.name,
  tools: (loaded, others) =>
    JSON.parse(JSON.stringify(writeTools([...loaded, requests.define(fallbackDefinition)], others()))),
  answer: (callId, text, found) =>
    found.length > 0 ? references(callId, found) : messages.result(callId, text),
};
