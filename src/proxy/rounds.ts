import type { EventSourceMessage } from 'eventsource-parser';
import { messageOf } from '../common/errors.js';
import { objectIn, stringifyExactly } from '../common/exact-json.js';
import { isObject, type JsonObject } from '../common/json.js';
import type { Provider } from '../providers/provider.js';
import { eventsOf, isStream, serialise } from './events.js';
import type { Exchange } from './exchange.js';
import { relay } from './upstream.js';

export interface Rounds {
  exchange: Exchange;
  note: string;
  send(): Promise<Response>;
  /** Given the reply as the client has it. The client does not see the reply end until this has. */
  finish(shown?: JsonObject): Promise<void>;
}

/** Passes the upstream's answer to the client, through as many rounds as the fallback takes. */
export async function relayRounds(rounds: Rounds): Promise<Response> {
  const { exchange, note, send, finish } = rounds;
  const { provider, body } = exchange.incoming;
  const upstream = await send();
  if (upstream.ok && isStream(upstream)) {
    const texts = ReadableStream.from(streamRounds(eventsOf(upstream), rounds));
    return relay(upstream, note, texts.pipeThrough(new TextEncoderStream()));
  }
  const bytes = await upstream.bytes();
  const response = upstream.ok ? objectIn(Buffer.from(bytes).toString()) : undefined;
  if (response && (await exchange.review(response))) return relayRounds(rounds);

  const { usage } = exchange;
  const hidden = response && provider.replies.hideSearches(response, body);
  const shown = hidden && usage ? { ...hidden, usage } : hidden;
  await finish(shown);
  return relay(
    upstream,
    note,
    shown !== response ? stringifyExactly(shown) : bytes.length > 0 ? bytes : null,
  );
}

/** The status has been sent, so a failure can only be an event. Each provider's clients find their own fields in it. */
async function errorEvent(failure: Response | string): Promise<string> {
  const body = typeof failure === 'string' ? undefined : objectIn(await failure.text());
  const message =
    typeof failure === 'string' ? failure : `The upstream server answered HTTP ${failure.status}.`;
  const error = isObject(body?.error) ? body.error : { type: 'api_error', message };
  const event =
    body?.type === 'error' ? body : { type: 'error', code: error.code, message: error.message, error };
  return serialise({ event: 'error', data: stringifyExactly(event) });
}

async function* streamRounds(first: ReturnType<typeof eventsOf>, { exchange, send, finish }: Rounds) {
  const { provider, body } = exchange.incoming;
  const filter = provider.replies.streamFilter(body);
  const shown = provider.replies.streamReader();
  const originals = new WeakMap<JsonObject, EventSourceMessage>();
  let areNamed = false;
  const write = (event: JsonObject) => {
    shown.add(event);
    return serialise(
      originals.get(event) ?? {
        event: areNamed ? String(event.type ?? 'message') : undefined,
        data: stringifyExactly(event),
      },
    );
  };

  let ending = '';
  try {
    for (let batches = first; ; filter.nextRound()) {
      const reader = provider.replies.streamReader();
      let closing = '';
      for await (const batch of batches) {
        let text = '';
        for (const message of batch) {
          const event = typeof message === 'string' ? undefined : objectIn(message.data);
          if (typeof message === 'string') text += message;
          // Such as `[DONE]`, with which some servers end a stream that had no last event.
          else if (!event) closing += serialise(message);
          else {
            originals.set(event, message);
            areNamed = Boolean(message.event);
            reader.add(event);
            text += filter.pass(event).map(write).join('');
          }
        }
        if (text) yield text;
      }
      if (!(reader.isComplete || closing) || !(await exchange.review(reader.response()))) {
        ending = filter.end(exchange.usage).map(write).join('') + closing;
        break;
      }
      const next = await send().catch(messageOf);
      if (typeof next === 'string' || !next.ok || !isStream(next)) {
        ending = await errorEvent(next);
        break;
      }
      batches = eventsOf(next);
    }
  } finally {
    // A client that was cut off may still send back the part that it has.
    await finish(shown.response());
  }
  yield ending;
}

/** The reply in a response that the client gets as it is. */
export async function replyIn(copy: Response, { replies }: Provider): Promise<JsonObject | undefined> {
  if (!isStream(copy)) return objectIn(await copy.text());
  const reader = replies.streamReader();
  for await (const batch of eventsOf(copy))
    for (const message of batch) if (typeof message !== 'string') reader.add(objectIn(message.data) ?? {});
  return reader.response();
}
