// The SDK reads messages with JSON.parse, which rounds a 64-bit id. So their text is mended before it gets there.
import { quoteLongIntegers } from '../../common/exact-json.js';
import { isObject, toArray } from '../../common/json.js';

/** Only a tool's result is changed: in a list of tools, a long `maximum` must stay a number. */
export function exactMessage(text: string): string {
  const quoted = quoteLongIntegers(text);
  if (quoted === text) return text;
  const isToolResult = (message: unknown) =>
    isObject(message) && isObject(message.result) && 'structuredContent' in message.result;
  try {
    return toArray<unknown>(JSON.parse(quoted)).some(isToolResult) ? quoted : text;
  } catch {
    return text;
  }
}
