import { currentLoop, loadedNames, ofType, spelledOut } from './anthropic-history.js';
import { checkMessages } from './anthropic-rules.js';
import { checkThinking } from './anthropic-thinking.js';
import { provider, unknownPath } from './provider.js';
import { tokensIn } from './usage.js';
import { blocksOf, fragments, newId, sendNamedEvents, THOUGHT, textOf } from './wire.js';

const REASONS = { length: 'max_tokens', content_filter: 'refusal' };

const errorBody = ({ message, status }) => ({
  type: 'error',
  error: { type: status === 404 ? 'not_found_error' : 'invalid_request_error', message },
  request_id: newId('req_'),
});

function viewOf(body) {
  const { type, name: forced } = body.tool_choice ?? {};
  const { question, said } = currentLoop(body.messages);
  return {
    callable: type === 'none' ? [] : forced ? [forced] : loadedNames(body),
    lastUserText: textOf(question),
    calledSinceUser: ofType(said, 'tool_use').map(({ name }) => name),
  };
}

function inputTokens(body) {
  const loaded = loadedNames(body);
  return tokensIn([body.tools?.filter(({ name }) => loaded.includes(name)), body.system, body.messages]);
}

function usageOf(body, reply) {
  const input = inputTokens(body);
  const [read, written] = [input >> 1, input >> 2];
  return {
    input_tokens: input - read - written,
    cache_creation_input_tokens: written,
    cache_read_input_tokens: read,
    output_tokens: tokensIn(reply),
  };
}

function* contentOf({ thinks, text, calls }, { thinking, messages }, sign) {
  // Manual thinking opens every turn, whatever the model would like.
  const must = thinking?.type === 'enabled' && !currentLoop(messages).said.length;
  if (must || (thinks && thinking && thinking.type !== 'disabled'))
    yield { type: 'thinking', thinking: THOUGHT, signature: sign(THOUGHT) };
  if (text) yield { type: 'text', text };
  for (const [name, input = {}] of calls)
    yield { type: 'tool_use', id: newId('toolu_'), name, input, caller: { type: 'direct' } };
}

const deltas = (type, field, pieces) => pieces.map((piece) => ({ type, [field]: piece }));

/** For each kind of block: what it lacks when it starts, and the deltas that fill it. */
const FILLING = {
  text: ({ text }) => [{ text: '' }, deltas('text_delta', 'text', fragments(text))],
  thinking: ({ thinking, signature }) => [
    { thinking: '', signature: '' },
    [...deltas('thinking_delta', 'thinking', fragments(thinking)), { type: 'signature_delta', signature }],
  ],
  tool_use: ({ input }) => [
    { input: {} },
    // A call without arguments streams no JSON at all.
    deltas('input_json_delta', 'partial_json', ['', ...fragments(JSON.stringify(input).replace(/^{}$/, ''))]),
  ],
};

function eventsOf(message) {
  const { content, stop_reason, usage } = message;
  const begun = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
  return [
    { type: 'message_start', message: begun },
    ...content.flatMap((block, index) => {
      const [blank, filling] = FILLING[block.type](block);
      return [
        { type: 'content_block_start', index, content_block: { ...block, ...blank } },
        { type: 'ping' },
        ...filling.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    }),
    { type: 'message_delta', delta: { stop_reason, stop_sequence: null, stop_details: null }, usage },
    { type: 'message_stop' },
  ];
}

/** Anthropic Messages. Option: `refusesLoading`, for a gateway that knows nothing of deferred tools. */
export function anthropic(behave, options = {}) {
  async function serve(request, response, play) {
    const { body, method, url } = request;
    const counts = url.pathname.endsWith('/messages/count_tokens');
    if (method !== 'POST' || !(counts || url.pathname.endsWith('/messages'))) unknownPath(request);
    checkMessages(request, options, ['model', 'messages', ...(counts ? [] : ['max_tokens'])]);
    const { sign, dropped } = checkThinking(request);
    if (counts) return { input_tokens: inputTokens(body) };

    const answer = await play({
      body,
      view: viewOf(body),
      prompt: { tools: body.tools, system: blocksOf(body.system), messages: body.messages.map(spelledOut) },
      usage: (reply) => usageOf(body, reply),
    });
    const message = {
      id: newId('msg_'),
      type: 'message',
      role: 'assistant',
      model: body.model,
      content: [...contentOf(answer, body, sign)],
      stop_reason: REASONS[answer.finish] ?? (answer.calls.length ? 'tool_use' : 'end_turn'),
      stop_sequence: null,
      stop_details: null,
      usage: answer.usage,
      ...(dropped.length && { input_transformations: dropped }),
    };
    return body.stream ? sendNamedEvents(response, eventsOf(message)) : message;
  }

  return provider({ behave, serve, errorBody });
}
