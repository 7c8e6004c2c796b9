import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { toResponseInputItems } from 'openai/lib/responses/ResponseInputItems';
import { sumUsage } from './upstreams/usage.js';

const MAX_STEPS = 40;
const MARKER = { cache_control: { type: 'ephemeral' } };
const parameters = { type: 'object', properties: { note: { type: 'string' } } };
const resultOf = (name) => `${name} went well.`;
const user = (content) => ({ role: 'user', content });

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * Makes a client of `open(connection, options)`, which gives `{ history, step }`. A step is one request: it adds
 * the reply and the results of its calls to the history.
 */
const client =
  (open, path) =>
  ({ baseURL = 'http://localhost', fetch: send = fetch, ...options }) => {
    let heard = [];
    async function listen(...args) {
      const response = await send(...args);
      const body = response.clone().text();
      heard.push({ header: response.headers.get('x-skill-router'), body: body.catch(String) });
      return response;
    }
    const connection = {
      baseURL: baseURL.replace(/\/v1$/, '') + path,
      apiKey: 'theirs',
      maxRetries: 0,
      fetch: listen,
    };
    const { history, step } = open(connection, options);

    async function say(text) {
      heard = [];
      history.push(user(text));
      const steps = [await step()];
      while (steps.at(-1).calls.length) {
        if (steps.length === MAX_STEPS) throw new Error('The model never answered in text.');
        steps.push(await step());
      }
      return {
        calls: steps.flatMap(({ calls }) => calls),
        text: steps.map(({ text }) => text).join(''),
        usage: sumUsage(steps.map(({ reply }) => reply.usage)),
        headers: heard.map(({ header }) => header),
        replies: steps.map(({ reply }) => reply),
        raw: await Promise.all(heard.map(({ body }) => body)),
      };
    }
    return { say, history };
  };

/** Joins chunks by their ids, because the SDK's helper cannot do without a true `index`. */
async function gather(chunks) {
  const message = { role: 'assistant', content: null };
  const reply = { choices: [{ message }] };
  for await (const { choices, usage } of chunks) {
    reply.usage = usage ?? reply.usage;
    reply.choices[0].finish_reason ??= choices[0]?.finish_reason;
    const { content, tool_calls } = choices[0]?.delta ?? {};
    if (content) message.content = (message.content ?? '') + content;
    for (const { index, ...call } of tool_calls ?? []) {
      message.tool_calls ??= [];
      if (call.id) message.tool_calls.push({ ...call, function: { arguments: '', ...call.function } });
      else message.tool_calls.at(-1).function.arguments += call.function?.arguments ?? '';
    }
  }
  return reply;
}

function chat(connection, { model, tools, system, stream, ignoresIndex }) {
  const { completions } = new OpenAI(connection).chat;
  const history = system ? [{ role: 'system', content: system }] : [];
  const definitions = tools.map((tool) => ({ type: 'function', function: { parameters, ...tool } }));

  async function ask(body) {
    if (!stream) return completions.create(body);
    const streamed = { ...body, stream, stream_options: { include_usage: true } };
    if (ignoresIndex) return gather(await completions.create(streamed));
    return completions.stream(streamed).finalChatCompletion();
  }

  async function step() {
    const reply = await ask({ model, tools: definitions, messages: [...history] });
    const { message } = reply.choices[0];
    history.push(message);
    const calls = [];
    for (const { id, function: call } of message.tool_calls ?? []) {
      history.push({ role: 'tool', tool_call_id: id, content: resultOf(call.name) });
      calls.push([call.name, parsed(call.arguments)]);
    }
    return { reply, calls, text: message.content ?? '' };
  }
  return { history, step };
}

function responsesTools({ tools, custom = [], namespaces = {} }) {
  const define = (tool) =>
    custom.includes(tool.name)
      ? { type: 'custom', ...tool }
      : { type: 'function', parameters, strict: false, ...tool };
  const grouped = Object.values(namespaces).flat();
  return [
    ...tools.filter(({ name }) => !grouped.includes(name)).map(define),
    ...Object.entries(namespaces).map(([name, members]) => ({
      type: 'namespace',
      name,
      description: `Tools for ${name}.`,
      tools: tools.filter((tool) => members.includes(tool.name)).map(define),
    })),
  ];
}

function responses(connection, { model, system, stream, chained, store, ...options }) {
  const sdk = new OpenAI(connection);
  const history = [];
  const fixed = { model, instructions: system, store, tools: responsesTools(options) };
  let previous = { id: undefined, length: 0 };

  async function ask(body) {
    if (!stream) return sdk.responses.create(body);
    const done = [];
    const events = sdk.responses.stream(body).on('response.output_item.done', ({ item }) => done.push(item));
    const reply = await events.finalResponse();
    return reply.output.length ? reply : { ...reply, output: done };
  }

  async function step() {
    const input = history.slice(previous.length);
    const reply = await ask({ ...fixed, previous_response_id: previous.id, input });
    history.push(...toResponseInputItems(reply.output));
    if (chained) previous = { id: reply.id, length: history.length };
    const calls = [];
    for (const { type, call_id, namespace, name, ...call } of reply.output.filter((item) => item.call_id)) {
      history.push({ type: `${type}_output`, call_id, output: resultOf(name) });
      calls.push([namespace ? `${namespace}__${name}` : name, parsed(call.arguments ?? call.input)]);
    }
    const parts = reply.output.flatMap((item) => (item.type === 'message' ? item.content : []));
    return { reply, calls, text: parts.map(({ text }) => text).join('') };
  }
  return { history, step };
}

const THINKING = { adaptive: { type: 'adaptive' }, manual: { type: 'enabled', budget_tokens: 1024 } };

const markLast = (list) => list.with(-1, { ...list.at(-1), ...MARKER });

/** Only a block can carry a marker, so a user's text is a block while it is last, and a string after that. */
function markLastMessage(messages) {
  const { role, content } = messages.at(-1);
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  return messages.with(-1, { role, content: markLast(blocks) });
}

function anthropic(connection, { model, tools, system, stream, thinking, cache }) {
  const { messages } = new Anthropic(connection);
  const history = [];
  const definitions = tools.map((tool) => ({ ...tool, input_schema: parameters }));
  const fixed = { model, max_tokens: 2048, system, thinking: THINKING[thinking] };

  async function step() {
    const body = cache
      ? { ...fixed, tools: markLast(definitions), messages: markLastMessage(history) }
      : { ...fixed, tools: definitions, messages: [...history] };
    const reply = await (stream ? messages.stream(body).finalMessage() : messages.create(body));
    history.push({ role: 'assistant', content: reply.content });
    const uses = reply.content.filter(({ type }) => type === 'tool_use');
    const results = uses.map(({ id, name }) => ({
      type: 'tool_result',
      tool_use_id: id,
      content: resultOf(name),
    }));
    if (results.length) history.push(user(results));
    const text = reply.content.map((block) => block.text ?? '').join('');
    return { reply, calls: uses.map(({ name, input }) => [name, input]), text };
  }
  return { history, step };
}

/**
 * Agent loops on the official SDKs. Each takes `{ baseURL or fetch, model, tools, system?, stream? }`, and:
 * - chat: `ignoresIndex`
 * - responses: `chained` (by previous_response_id), `store`, `custom: [name]`, `namespaces: { space: [name] }`
 * - anthropic: `thinking: 'off' | 'adaptive' | 'manual'`, `cache`
 */
export const CLIENTS = {
  chat: client(chat, '/v1'),
  responses: client(responses, '/v1'),
  anthropic: client(anthropic, ''),
};
