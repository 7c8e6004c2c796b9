import { Transform } from 'node:stream';
import { quoteLongIntegers } from './exact-json.js';

const NEWLINE = 10;

/** Quotes long integers in a stream of JSON, a line at a time: no JSON string holds a line break. */
function lineQuoter() {
  let held: Uint8Array[] = [];
  const flush = () => {
    // Read as single bytes, so that those which are not digits go out as they came.
    const text = Buffer.concat(held).toString('latin1');
    held = [];
    return Buffer.from(text.replace(/[^\n]+/g, quoteLongIntegers), 'latin1');
  };
  const take = (chunk: Uint8Array) => {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    held.push(chunk.subarray(0, end));
    const lines = end > 0 ? flush() : Buffer.alloc(0);
    held.push(chunk.subarray(end));
    return lines;
  };
  return { take, flush };
}

/** For lines of JSON that a library will parse, and whose long integers it would round. */
export function exactLines(): Transform {
  const { take, flush } = lineQuoter();
  return new Transform({
    transform: (chunk: Uint8Array, _, done) => done(null, take(chunk)),
    flush: (done) => done(null, flush()),
  });
}

/** `fetch`, for a client that will parse the JSON or the events of the answer. */
export const exactFetch: typeof fetch = async (...request) => {
  const response = await fetch(...request);
  if (!response.ok || !response.body) return response;
  const { take, flush } = lineQuoter();
  const quoting = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, out) => out.enqueue(take(chunk)),
    flush: (out) => out.enqueue(flush()),
  });
  return new Response(response.body.pipeThrough(quoting), response);
};
