import { messageOf, SkillRouterError } from '../common/errors.js';
import { patientFetch } from '../common/patient-fetch.js';
import { PROVIDERS } from '../providers/index.js';
import type { Provider } from '../providers/provider.js';
import type { ProxyOptions } from './options.js';

/** It says what was done to the request. */
export const NOTE_HEADER = 'x-skill-router';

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

function baseOf(provider: Provider, { upstream, anthropicUpstream }: ProxyOptions): string {
  // Anthropic's clients are given a host alone.
  const own = provider.name === 'anthropic' && anthropicUpstream?.replace(/^(\w+:\/\/[^/]+)\/?$/, '$1/v1');
  const { OPENAI_BASE_URL } = process.env;
  // That server may be a gateway for this protocol too, or one that must never see its keys.
  if (!own && !upstream && OPENAI_BASE_URL && provider.client.variablePrefix !== 'OPENAI')
    throw new SkillRouterError(
      'invalid_config',
      'OPENAI_BASE_URL is for OpenAI’s protocols. Say where this one goes, with --anthropic-upstream or --upstream.',
    );
  return (own || upstream || OPENAI_BASE_URL || provider.requests.home).replace(/\/+$/, '');
}

/** Where one of a client's requests goes, with the client's own credentials and no others. */
export class Upstream {
  readonly #base: string;

  /** `path` is what follows `/v1`, or the whole of one of Azure's. */
  constructor(
    readonly request: Request,
    readonly path: string,
    options: ProxyOptions,
    provider = PROVIDERS.find(
      ({ requests }) => requests.ownHeader && request.headers.has(requests.ownHeader),
    ),
  ) {
    const base = baseOf(provider ?? PROVIDERS[0], options);
    this.#base = path.startsWith('/openai/') ? base.replace(/\/openai(\/v1)?$/, '') : base;
  }

  /** The client's headers, for a body that we have written. */
  newHeaders(): Headers {
    return without(this.request.headers, ['content-encoding']);
  }

  async send(
    body: RequestInit['body'],
    headers: Headers = this.request.headers,
    path = this.path,
  ): Promise<Response> {
    const { method, signal, url } = this.request;
    return patientFetch(this.#base + path + new URL(url).search, {
      method,
      signal,
      body,
      headers: without(headers, NOT_SENT),
      redirect: 'manual',
      duplex: 'half',
    }).catch((error: Error) => {
      throw new SkillRouterError(
        'llm_failed',
        `The upstream server could not be reached: ${messageOf(error.cause ?? error.name)}`,
      );
    });
  }
}

/** The upstream's response, with a header that says what was done to the request. */
export function relay(
  response: Response,
  note: string,
  // Piped, since `fetch` cancels a body that has no reader when its `Response` is garbage-collected.
  body: ConstructorParameters<typeof Response>[0] = response.body?.pipeThrough(new TransformStream()),
): Response {
  const headers = without(response.headers, NOT_RETURNED);
  headers.set(NOTE_HEADER, note);
  return new Response(body, { status: response.status, headers });
}
