import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A loopback server in the place of one that tests cannot reach. What `answer` returns is sent as JSON. */
export async function standIn(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming);
    const { method, headers } = incoming;
    const url = new URL(incoming.url, 'http://127.0.0.1');
    const request = { method, url, headers, raw, body: /^[[{]/.test(raw) ? JSON.parse(raw) : undefined };
    requests.push(request);
    const result = await answer(request, response);
    if (result === undefined) return;
    response.setHeader('content-type', 'application/json').end(JSON.stringify(result));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

let callCount = 0;

/** An assistant message that makes the given `[name, arguments]` calls. */
export const calling = (...calls) => ({
  content: null,
  tool_calls: calls.map(([name, args]) => ({
    id: `call_${++callCount}`,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  })),
});

export function completion(reply) {
  const message = { role: 'assistant', ...(typeof reply === 'string' ? { content: reply } : reply) };
  return {
    id: `chatcmpl-${++callCount}`,
    object: 'chat.completion',
    choices: [{ index: 0, finish_reason: 'stop', message }],
  };
}

/** A Chat Completions server that gives `replies` in turn, and then repeats the last. */
export async function scriptedLlm(...replies) {
  const server = await standIn(() =>
    completion(replies[Math.min(server.requests.length, replies.length) - 1]),
  );
  return {
    ...server,
    llm: { baseURL: `${server.url}/v1`, model: 'scripted' },
    env: { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_MODEL: 'scripted' },
    offered: (request) => server.requests[request].body.tools.map((tool) => tool.function.name),
  };
}

/** Answers with server-sent events. */
export function sendEvents(response, events) {
  response.setHeader('content-type', 'text/event-stream');
  for (const event of events)
    response.write(`data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
  response.end();
}

export const chunk = (delta, finish_reason = null) => ({
  object: 'chat.completion.chunk',
  choices: [{ index: 0, delta, finish_reason }],
});
