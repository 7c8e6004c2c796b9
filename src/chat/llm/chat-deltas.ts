import { isObject, type JsonObject, toArray } from '../../common/json.js';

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

/** Joins a Chat Completions stream into its message. The client's own helper drops calls that lack an `index`. */
export class MessageBuilder {
  readonly #message: JsonObject = { role: 'assistant', content: null };
  readonly #calls: { index: unknown; call: JsonObject }[] = [];

  add({ tool_calls, ...delta }: JsonObject): void {
    merge(this.#message, delta);
    for (const { index, ...piece } of toArray(tool_calls).filter(isObject)) {
      const open = this.#calls.findLast((known) => index === undefined || known.index === index);
      const opensAnother = piece.id
        ? open?.call.id && piece.id !== open.call.id
        : index === undefined && isObject(piece.function) && piece.function.name;
      if (open && !opensAnother) merge(open.call, piece);
      else this.#calls.push({ index, call: structuredClone(piece) });
    }
  }

  get message(): JsonObject {
    return {
      ...this.#message,
      ...(this.#calls.length > 0 && { tool_calls: this.#calls.map(({ call }) => call) }),
    };
  }
}
