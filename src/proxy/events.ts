import { createParser, type EventSourceMessage } from 'eventsource-parser';

export const isStream = (response: Response) =>
  response.headers.get('content-type')?.includes('text/event-stream') ?? false;

export function serialise({ event, id, data }: EventSourceMessage): string {
  return `${event ? `event: ${event}\n` : ''}${id ? `id: ${id}\n` : ''}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
}

/** A response's server-sent events, as many at a time as have arrived. A comment is given as the text to pass on. */
export function eventsOf({ body }: Response): AsyncIterable<(EventSourceMessage | string)[]> {
  // Locked at once: `fetch` cancels a body that has no reader when its `Response` is garbage-collected.
  const texts = body?.pipeThrough(new TextDecoderStream()) ?? [];
  const ready: (EventSourceMessage | string)[] = [];
  const parser = createParser({
    onComment: (comment) => ready.push(`: ${comment}\n\n`),
    onEvent: (message) => ready.push(message),
  });
  return (async function* () {
    for await (const text of texts) {
      parser.feed(text);
      yield ready.splice(0);
    }
    parser.feed('\n\n');
    yield ready;
  })();
}
