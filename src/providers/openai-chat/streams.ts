import { isObject, type JsonObject } from '../../common/json.js';
import { objectsIn } from '../message.js';
import type { StreamFilter, StreamReader } from '../provider.js';
import { firstChoice, withCalls } from './choices.js';
import { MessageBuilder } from './deltas.js';
import { isSearch, readCall, withSignatureOf } from './messages.js';

export function streamReader(): StreamReader {
  const builder = new MessageBuilder();
  let [finish_reason, usage]: unknown[] = [];
  return {
    add(chunk) {
      const choice = firstChoice(chunk);
      finish_reason = choice?.finish_reason || finish_reason;
      usage = chunk.usage ?? usage;
      if (!isObject(choice?.delta)) return undefined;
      builder.add(choice.delta);
      return typeof choice.delta.content === 'string' ? choice.delta.content : undefined;
    },
    get isComplete() {
      return finish_reason !== undefined;
    },
    response: () => ({ choices: [{ message: builder.message, finish_reason }], usage }),
  };
}

/** One round's calls. Each is given an index of its own, since some servers give none, or the same to all. */
class ShownCalls {
  readonly #builder = new MessageBuilder();
  readonly #indexes = new Map<JsonObject, number>();
  #firstHidden?: JsonObject;

  get count(): number {
    return this.#indexes.size;
  }

  get areAllHidden(): boolean {
    return this.#firstHidden !== undefined && this.count === 0;
  }

  /** The pieces of `delta` that the client gets. */
  piecesOf(delta: JsonObject): JsonObject[] {
    const pieces = objectsIn(delta.tool_calls);
    // A call opens when its name is known, with all that has come of it by then.
    return pieces.flatMap((piece) => {
      const [call] = this.#builder.add({ tool_calls: [piece] });
      if (isSearch(call)) this.#firstHidden ??= call;
      if (isSearch(call) || !readCall(call).name) return [];
      const index = this.#indexes.get(call);
      if (index !== undefined) return [{ ...piece, index }];
      const opening = { index: this.count, ...structuredClone(call) };
      this.#indexes.set(call, opening.index);
      return [opening.index === 0 ? withSignatureOf(this.#firstHidden, opening) : opening];
    });
  }
}

function withDelta(chunk: JsonObject, change: (delta: JsonObject) => JsonObject, finish?: null): JsonObject {
  const choice = firstChoice(chunk);
  if (!isObject(choice?.delta)) return chunk;
  const finish_reason = finish === null ? null : choice.finish_reason;
  return { ...chunk, choices: [{ ...choice, delta: change(choice.delta), finish_reason }] };
}

export function streamFilter(): StreamFilter {
  let calls = new ShownCalls();
  let held: JsonObject[] = [];
  let id: unknown;
  let isFirstRound = true;

  return {
    pass(given) {
      id ||= given.id;
      const { delta, finish_reason } = firstChoice(given) ?? {};
      let chunk = given.id && given.id !== id ? { ...given, id } : given;
      if (isObject(delta) && objectsIn(delta.tool_calls).length > 0)
        chunk = withCalls(chunk, 'delta', calls.piecesOf(delta));
      // Some clients join each role that they are sent to the one before.
      if (!isFirstRound) chunk = withDelta(chunk, ({ role, ...rest }) => rest);
      if (!finish_reason && held.length === 0) return [chunk];
      // The closing chunk is dropped if another round follows, and its text must not go with it.
      const hasText = isObject(delta) && delta.content && calls.areAllHidden;
      held.push(hasText ? withDelta(chunk, () => ({})) : chunk);
      return hasText ? [{ ...withDelta(chunk, (kept) => kept, null), usage: undefined }] : [];
    },
    nextRound() {
      [calls, held, isFirstRound] = [new ShownCalls(), [], false];
    },
    end: (usage) =>
      held.map((given) => {
        const chunk = usage && given.usage ? { ...given, usage } : given;
        const expectsCalls = firstChoice(chunk)?.finish_reason === 'tool_calls';
        return expectsCalls && calls.count === 0 ? withCalls(chunk, 'delta', [], { isLast: true }) : chunk;
      }),
  };
}
