import { objectIn } from '../../common/exact-json.js';
import { exactFetch } from '../../common/exact-stream.js';
import { assistantMessage, textsIn } from '../message.js';
import type { ClientFormat } from '../provider.js';
import { claudeIn } from './features.js';
import { blocksOf, isCall, messages } from './messages.js';

/** The protocol has no default. Every current model allows this many. */
const MAX_TOKENS = 8192;

export const client: ClientFormat = {
  variablePrefix: 'ANTHROPIC',

  async connect({ baseURL, apiKey }) {
    const { Anthropic } = await import('@anthropic-ai/sdk');
    const sdk = new Anthropic({
      baseURL: baseURL?.replace(/\/v1\/?$/, ''),
      apiKey: apiKey || 'none',
      authToken: null,
      // The client sends a bearer token, and other servers of this protocol may read only this header.
      defaultHeaders: { 'x-api-key': apiKey || 'none' },
      fetch: exactFetch,
    });
    return (body, options) => sdk.post('/v1/messages', { ...options, body, stream: body.stream === true });
  },

  newRequest: (parameters, system) => ({
    max_tokens: MAX_TOKENS,
    // Nothing is cached unless it is asked for.
    ...(claudeIn(parameters.model).family && { cache_control: { type: 'ephemeral' } }),
    ...parameters,
    ...(system && { system }),
  }),

  fromMessage({ role, content, tool_calls = [], tool_call_id, anthropic_items }) {
    const texts = textsIn(content).map((text) => ({ type: 'text', text }));
    if (role === 'tool') return [messages.result(String(tool_call_id), textsIn(content).join('\n'))];
    const calls = tool_calls.map(({ id, function: call }) => ({
      type: 'tool_use',
      id,
      name: call.name,
      input: objectIn(call.arguments) ?? {},
    }));
    const blocks = anthropic_items?.map((block) =>
      isCall(block) ? { ...block, ...calls.shift() } : block,
    ) ?? [...texts, ...calls];
    return blocks.length > 0 ? [{ role: role === 'assistant' ? role : 'user', content: blocks }] : [];
  },

  toMessage: ({ messages: [message], calls }) => ({
    ...assistantMessage(textsIn(message.content).join(''), calls),
    // A call's input is kept once, in `tool_calls`.
    anthropic_items: blocksOf(message).map((block) => (isCall(block) ? { ...block, input: {} } : block)),
  }),
};
