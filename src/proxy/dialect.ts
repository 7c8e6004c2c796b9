import type { ToolFormat } from '../catalog/tool-definition.js';
import type { ToolCall } from '../chat/llm/protocol.js';
import type { JsonObject } from '../common/json.js';

/** What differs between Chat Completions and Responses, for the proxy. */
export interface Dialect {
  format: ToolFormat;
  messagesOf(body: JsonObject): JsonObject[];
  callsOf(response: JsonObject): ToolCall[];
  withoutFallback(response: JsonObject): JsonObject;
  /** The message that answers a call. */
  resultOf(call: ToolCall, text: string): JsonObject;
  /** The request again, with `before` ahead of its messages, or a response and its results after them. */
  extend(
    body: JsonObject,
    more: { before?: JsonObject[]; response?: JsonObject; results?: JsonObject[] },
  ): JsonObject;
  streamFilter(): StreamFilter;
}

/** Makes one stream, with no call to the fallback in it, out of one or more from upstream. */
export interface StreamFilter {
  /** The event as the client gets it: itself if unchanged, nothing to drop it, or `end` to hold it for `ending`. */
  pass(event: JsonObject): JsonObject | 'end' | undefined;
  /** Ends a round, and gives its response, whole. */
  finishRound(): JsonObject | undefined;
  /** A held event of the last round, as the client gets it. */
  ending(event: JsonObject): JsonObject;
}
