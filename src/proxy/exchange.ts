import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { FALLBACK_NAME } from '../catalog/skill.js';
import { isObject, type JsonObject } from '../common/json.js';
import type { Dialect, StreamFilter } from './dialect.js';
import { relay } from './upstream.js';

/** Reads a whole response. If the model only called the fallback, it resolves that, and gives the next response. */
export type Review = (response: JsonObject) => Promise<Response | undefined>;

const isStream = (response: Response) => response.headers.get('content-type')?.includes('text/event-stream');

function objectIn(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Passes the upstream's answer to the client, through as many rounds as the fallback takes. */
export async function exchange(
  first: Response,
  dialect: Dialect,
  review: Review,
  note: string,
): Promise<Response> {
  if (!first.ok || !first.body) return relay(first, note);
  if (isStream(first)) {
    const events = ReadableStream.from(streamRounds(first, dialect.streamFilter(), review));
    return relay(first, note, events.pipeThrough(new TextEncoderStream()));
  }
  const text = await first.text();
  const response = objectIn(text);
  const next = response && (await review(response));
  if (next) return exchange(next, dialect, review, note);
  const calledFallback =
    response && dialect.callsOf(response).some((call) => call.function.name === FALLBACK_NAME);
  return relay(first, note, calledFallback ? JSON.stringify(dialect.withoutFallback(response)) : text);
}

function serialise({ event, id, data }: EventSourceMessage): string {
  return `${event ? `event: ${event}\n` : ''}${id ? `id: ${id}\n` : ''}${data.replace(/^/gm, 'data: ')}\n\n`;
}

async function* streamRounds(
  upstream: Response,
  filter: StreamFilter,
  review: Review,
): AsyncGenerator<string> {
  const ready: string[] = [];
  const held: [EventSourceMessage, JsonObject | undefined][] = [];
  const emit = (message: EventSourceMessage, original?: JsonObject, changed?: JsonObject) =>
    serialise(changed === original ? message : { ...message, data: JSON.stringify(changed) });
  const parser = createParser({
    onComment: (comment) => ready.push(`: ${comment}\n\n`),
    onEvent(message) {
      const event = objectIn(message.data);
      const passed = event ? filter.pass(event) : 'end';
      if (passed === 'end') held.push([message, event]);
      else if (passed) ready.push(emit(message, event, passed));
    },
  });
  for await (const text of upstream.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    parser.feed(text);
    if (ready.length > 0) yield ready.splice(0).join('');
  }
  parser.feed('\n\n');
  yield* ready;

  const response = filter.finishRound();
  const next =
    response &&
    (await review(response).catch((error: Error) =>
      Response.json({ error: { message: error.message } }, { status: 502 }),
    ));
  if (!next)
    return yield* held.map(([message, event]) => emit(message, event, event && filter.ending(event)));
  if (next.ok && isStream(next)) return yield* streamRounds(next, filter, review);
  // The status has been sent, so the failure can only be an event.
  const error = objectIn(await next.text())?.error ?? {
    message: `The upstream server answered HTTP ${next.status}.`,
  };
  yield serialise({ event: 'error', data: JSON.stringify({ type: 'error', error }) });
}
