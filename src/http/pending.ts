const WHOLE = /^(application\/json|text\/(?!event-stream))/i;

/** Calls `onEnd` once: for a stream, when it ends or its client goes, and for any other response at once. */
export function whenSent(response: Response, request: Request, onEnd: () => void): Response {
  if (WHOLE.test(response.headers.get('content-type') ?? '') || !response.body) {
    onEnd();
    return response;
  }
  const { readable, writable } = new TransformStream();
  const gone = request.signal;
  let hasEnded = false;
  const end = () => {
    if (!hasEnded) onEnd();
    hasEnded = true;
  };
  // A pipe that nobody reads never ends, even when aborted.
  if (gone.aborted) end();
  gone.addEventListener('abort', end);
  response.body.pipeTo(writable, { signal: gone }).then(end, end);
  return new Response(readable, response);
}
