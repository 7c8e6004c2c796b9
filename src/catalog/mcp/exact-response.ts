import { createParser, type EventSourceParser } from 'eventsource-parser';
import { exactMessage } from './exact-results.js';

/** The same HTTP response, with the long integers of its results quoted. */
export async function exactResponse(response: Response): Promise<Response> {
  if (!response.ok || !response.body) return response;
  const type = response.headers.get('content-type') ?? '';
  if (/^application\/json/i.test(type)) return new Response(exactMessage(await response.text()), response);
  if (!/^text\/event-stream/i.test(type)) return response;
  const text = response.body.pipeThrough(new TextDecoderStream());
  return new Response(text.pipeThrough(exactEvents()), response);
}

/** Events are parsed and written again, because one message may be spread over many lines. */
function exactEvents(): TransformStream<string, Uint8Array> {
  let parser: EventSourceParser;
  return new TransformStream({
    start(controller) {
      const write = (field: string, value?: string) => {
        if (value !== undefined)
          controller.enqueue(Buffer.from(`${field}: ${value.replaceAll('\n', `\n${field}: `)}\n`));
      };
      parser = createParser({
        onRetry: (ms) => write('retry', String(ms)),
        onEvent({ id, event, data }) {
          write('id', id);
          write('event', event);
          write('data', exactMessage(data));
          controller.enqueue(Buffer.from('\n'));
        },
      });
    },
    transform: (text) => parser.feed(text),
  });
}
