import type { ChatEvent, ChatResult } from '../chat/contract.js';
import { describeError } from './errors.js';

const EVENT_STREAM = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' };

/**
 * Server-sent `text` and `call` events, then `done` or `error`. A request that fails before its first event gets an
 * ordinary error status. If the client leaves, the turn still finishes, and a retry fetches its result.
 */
export function streamChat(
  run: (onEvent: (event: ChatEvent) => void) => Promise<ChatResult>,
): Promise<Response> {
  return new Promise((respond, refuse) => {
    const { readable, writable } = new TextEncoderStream();
    const writer = writable.getWriter();
    let hasStarted = false;
    const send = (event: { type: string }) => {
      if (!hasStarted) respond(new Response(readable, { headers: EVENT_STREAM }));
      hasStarted = true;
      writer.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).catch(() => undefined);
    };
    run(send)
      .then(
        (result) => send({ type: 'done', ...result }),
        (error: unknown) =>
          hasStarted ? send({ type: 'error', ...describeError(error).body }) : refuse(error),
      )
      .then(() => writer.close())
      .catch(() => undefined);
  });
}
