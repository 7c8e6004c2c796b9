import { messageOf, SkillRouterError } from '../common/errors.js';

/** Those of one connection, and those that describe a body which `fetch` decodes. */
const HOP_HEADERS =
  'connection keep-alive proxy-authorization proxy-authenticate te trailer transfer-encoding upgrade content-length'.split(
    ' ',
  );
const NOT_SENT = [...HOP_HEADERS, 'host', 'expect', 'accept-encoding', 'x-skill-router-key'];
const NOT_RETURNED = [...HOP_HEADERS, 'content-encoding'];

function without(headers: Headers, names: string[]): Headers {
  const kept = new Headers(headers);
  for (const name of names) kept.delete(name);
  return kept;
}

/** Sends the client's request on, with the client's own credentials and no others. */
export async function sendUpstream(
  request: Request,
  url: string,
  body: RequestInit['body'],
): Promise<Response> {
  const { method, signal } = request;
  return fetch(url, {
    method,
    signal,
    body,
    headers: without(request.headers, NOT_SENT),
    redirect: 'manual',
    duplex: 'half',
  }).catch((error: Error) => {
    throw new SkillRouterError(
      'llm_failed',
      `The upstream server could not be reached: ${messageOf(error.cause ?? error.name)}`,
    );
  });
}

/** The upstream's response, with a header that says what was done to the request. */
export function relay(
  response: Response,
  note?: string,
  // Piped, since `fetch` cancels a body that has no reader when its `Response` is garbage-collected.
  body: ConstructorParameters<typeof Response>[0] = response.body?.pipeThrough(new TransformStream()),
): Response {
  const headers = without(response.headers, NOT_RETURNED);
  if (note) headers.set('x-skill-router', note);
  return new Response(body, { status: response.status, headers });
}
