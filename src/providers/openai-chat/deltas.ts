import { objectIn } from '../../common/exact-json.js';
import { isObject, type JsonObject } from '../../common/json.js';
import { objectsIn } from '../message.js';
import { readCall } from './messages.js';

/** Some servers send these whole in every chunk. All other text comes in pieces. */
const WHOLE = new Set(['role', 'id', 'type', 'name']);

function merge(into: JsonObject, delta: JsonObject): void {
  for (const [key, piece] of Object.entries(delta)) {
    if (piece === null || piece === undefined || key === '__proto__') continue;
    const earlier = into[key];
    if (typeof earlier === 'string' && typeof piece === 'string')
      into[key] = WHOLE.has(key) ? earlier || piece : earlier + piece;
    else if (isObject(earlier) && isObject(piece)) merge(earlier, piece);
    else into[key] = Array.isArray(earlier) ? earlier.concat(piece) : structuredClone(piece);
  }
}

const isWhole = (call: JsonObject = {}) => objectIn(String(readCall(call).arguments)) !== undefined;

/** Joins a Chat Completions stream into its message. The client's own helper drops calls that lack an `index`. */
export class MessageBuilder {
  readonly #message: JsonObject = { role: 'assistant', content: null };
  readonly #calls: { index: unknown; call: JsonObject }[] = [];

  /** Gives, for each piece of a call in `delta`, the call that it belongs to, as that stands so far. */
  add({ tool_calls, ...delta }: JsonObject): JsonObject[] {
    merge(this.#message, delta);
    return objectsIn(tool_calls).map(({ index, ...piece }) => {
      const open = this.#calls.findLast((known) => index === undefined || known.index === index);
      const isNamed = (call?: JsonObject) => Boolean(call && readCall(call).name);
      const opensAnother = piece.id
        ? open?.call.id && piece.id !== open.call.id
        : isNamed(piece) &&
          isNamed(open?.call) &&
          (index === undefined || (isWhole(open?.call) && Boolean(readCall(piece).arguments)));
      const call = open && !opensAnother ? open.call : {};
      if (call !== open?.call) this.#calls.push({ index, call });
      merge(call, piece);
      return call;
    });
  }

  get message(): JsonObject {
    return {
      ...this.#message,
      ...(this.#calls.length > 0 && { tool_calls: this.#calls.map(({ call }) => call) }),
    };
  }
}
