// The SDK reads messages with JSON.parse, which rounds a 64-bit id. So their text is mended before it gets there.
import { quoteLongIntegers } from '../../common/exact-json.js';
import { isObject, toArray } from '../../common/json.js';

const NEWLINE = 10;
/** The SDK refuses a longer line, and must get to see it. */
const MAX_LINE_BYTES = 10 * 2 ** 20;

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

/** For a server's standard output, which has a message on each line. */
export async function* exactLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      parts.push(chunk.subarray(start, end));
      length += end - start;
      start = end;
      if (chunk[end - 1] !== NEWLINE && length <= MAX_LINE_BYTES) continue;
      yield exactMessage(Buffer.concat(parts).toString());
      parts = [];
      length = 0;
    }
  }
}
