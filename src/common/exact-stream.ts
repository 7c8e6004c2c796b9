import { Transform } from 'node:stream';
import { quoteLongIntegers } from './exact-json.js';
import { patientFetch } from './patient-fetch.js';

const NEWLINE = 10;
/** The MCP SDK refuses a longer line, and must get to see it. */
const MAX_LINE_BYTES = 10 * 2 ** 20;

/** Quotes long integers in a stream of JSON, a line at a time: no JSON string holds a line break. */
function lineQuoter(quote = quoteLongIntegers, maxHeld = Number.POSITIVE_INFINITY) {
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  const flush = () => {
    // Read as single bytes, so that those which are not digits go out as they came.
    const text = Buffer.concat(held).toString('latin1');
    held = [];
    heldBytes = 0;
    return Buffer.from(text.replace(/[^\n]+/g, quote), 'latin1');
  };
  const take = (chunk: Uint8Array) => {
    const end = chunk.lastIndexOf(NEWLINE) + 1 || (heldBytes + chunk.length > maxHeld ? chunk.length : 0);
    held.push(chunk.subarray(0, end));
    const lines = end > 0 ? flush() : Buffer.alloc(0);
    held.push(chunk.subarray(end));
    heldBytes += chunk.length - end;
    return lines;
  };
  return { take, flush };
}

/** For MCP's messages on stdio, one to a line, whose long integers the SDK would round. */
export function exactLines(quote = quoteLongIntegers): Transform {
  const { take, flush } = lineQuoter(quote, MAX_LINE_BYTES);
  return new Transform({
    transform: (chunk: Uint8Array, _, done) => done(null, take(chunk)),
    flush: (done) => done(null, flush()),
  });
}

/** `fetch`, for a client that will parse the JSON or the events of the answer. */
export const exactFetch: typeof fetch = async (...request) => {
  const response = await patientFetch(...request);
  if (!response.ok || !response.body) return response;
  const { take, flush } = lineQuoter();
  const quoting = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, out) => out.enqueue(take(chunk)),
    flush: (out) => out.enqueue(flush()),
  });
  return new Response(response.body.pipeThrough(quoting), response);
};
