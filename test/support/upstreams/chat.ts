import { sendEvents } from '../stand-ins.js';
import { checkChat, nameOf } from './chat-rules.js';
import { provider, unknownPath } from './provider.js';
import { tokensIn } from './usage.js';
import { argumentText, chosen, fragments, newId, openAiError, THOUGHT, textOf } from './wire.js';

const geminiError = ({ message, status = 400 }) => [
  { error: { code: status, message, status: status === 400 ? 'INVALID_ARGUMENT' : 'NOT_FOUND' } },
];

function viewOf({ tools = [], tool_choice, messages }) {
  const asked = messages.findLastIndex(({ role }) => role === 'user');
  return {
    callable: chosen(tools.map(nameOf), tool_choice),
    lastUserText: textOf(messages[asked]?.content),
    calledSinceUser: messages.slice(asked + 1).flatMap(({ tool_calls }) => tool_calls?.map(nameOf) ?? []),
  };
}

function usageOf(body, reply) {
  const [input, output] = [tokensIn(body), tokensIn(reply)];
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    prompt_tokens_details: { cached_tokens: input >> 1 },
    completion_tokens_details: { reasoning_tokens: reply.thinks ? 3 : 0 },
  };
}

function* deltasOf({ content, reasoning_content, tool_calls = [] }, { gemini, sameIndex }) {
  yield { role: 'assistant', content: content === null ? null : '', refusal: null };
  if (reasoning_content) yield { reasoning_content };
  for (const piece of fragments(content ?? '')) yield { content: piece };
  for (const [at, call] of tool_calls.entries()) {
    if (gemini) {
      yield { tool_calls: [call] };
      continue;
    }
    const index = sameIndex ? 0 : at;
    yield { tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: '' } }] };
    for (const piece of fragments(call.function.arguments))
      yield { tool_calls: [{ index, function: { arguments: piece } }] };
  }
}

function chunksOf({ choices: [{ message, finish_reason }], usage, ...head }, body, options) {
  const counts = body.stream_options?.include_usage;
  const chunk = (choices) => ({
    ...head,
    object: 'chat.completion.chunk',
    choices,
    ...(counts && { usage: choices.length ? null : usage }),
  });
  return [
    ...deltasOf(message, options).map((delta) => chunk([{ index: 0, delta, finish_reason: null }])),
    chunk([{ index: 0, delta: {}, finish_reason }]),
    ...(counts ? [chunk([])] : []),
    '[DONE]',
  ];
}

/** Chat Completions. Options: `gemini`, and `sameIndex` for a server that streams every call at index 0. */
export function chat(behave, options = {}) {
  const signatures = new Set();

  function messageOf({ text, calls, thinks }) {
    const tool_calls = calls.map(([name, args]) => ({
      id: newId('call_'),
      type: 'function',
      function: { name, arguments: argumentText(args) },
    }));
    if (options.gemini && calls.length) {
      const thought_signature = newId('thought');
      signatures.add(thought_signature);
      tool_calls[0].extra_content = { google: { thought_signature } };
    }
    return {
      role: 'assistant',
      content: text ?? (calls.length ? null : ''),
      refusal: null,
      ...(thinks && { reasoning_content: THOUGHT }),
      ...(calls.length && { tool_calls }),
    };
  }

  async function serve(request, response, play) {
    const { body, method, url } = request;
    if (method !== 'POST' || !url.pathname.endsWith('/chat/completions')) unknownPath(request);
    checkChat(body, options, signatures);
    const answer = await play({
      body,
      view: viewOf(body),
      prompt: { tools: body.tools, messages: body.messages },
      usage: (reply) => usageOf(body, reply),
    });
    // Gemini's streams end with "stop" even after a call.
    const ending = answer.calls.length && !(options.gemini && body.stream) ? 'tool_calls' : 'stop';
    const completion = {
      id: newId('chatcmpl-'),
      object: 'chat.completion',
      created: 1_800_000_000,
      model: body.model,
      choices: [
        { index: 0, message: messageOf(answer), logprobs: null, finish_reason: answer.finish ?? ending },
      ],
      usage: answer.usage,
    };
    return body.stream ? sendEvents(response, chunksOf(completion, body, options)) : completion;
  }

  return provider({ behave, serve, errorBody: options.gemini ? geminiError : openAiError });
}
