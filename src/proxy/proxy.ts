import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Parts } from '../application/parts.js';
import { FALLBACK_NAME } from '../catalog/skill.js';
import { messageOf } from '../common/errors.js';
import { parseExactly, stringifyExactly } from '../common/exact-json.js';
import { hashOf } from '../common/hash.js';
import { isObject, type JsonObject, toArray } from '../common/json.js';
import { readBody } from '../http/body.js';
import { MIN_CANDIDATES } from '../routing/contract.js';
import { GivenCatalogs, type GivenTool } from '../routing/given-catalogs.js';
import { chatDialect } from './chat-dialect.js';
import { Cut, functionOf } from './cut.js';
import type { Dialect } from './dialect.js';
import { exchange, type Review } from './exchange.js';
import { ToolRecorder } from './recorder.js';
import { responsesDialect } from './responses-dialect.js';
import { ProxyStats } from './stats.js';
import { relay, sendUpstream } from './upstream.js';

export interface ProxyOptions {
  /** The base URL that `/v1` stands for. @default OPENAI_BASE_URL, or else OpenAI's */
  upstream?: string;
  /** Change nothing, and count what routing would have done. */
  shadow?: boolean;
}

type Send = (body: RequestInit['body']) => Promise<Response>;

const DIALECTS = new Map([
  ['/chat/completions', chatDialect],
  ['/responses', responsesDialect],
]);
const MAX_BODY_BYTES = 64 * 2 ** 20;
const WAIT_FOR_INDEX_MS = 3000;
const MAX_SEARCHES = 2;

function readRequest(bytes: Uint8Array): JsonObject {
  try {
    const body = parseExactly(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
    return isObject(body) ? body : {};
  } catch {
    // It is the upstream server's to refuse.
    return {};
  }
}

/** Forwards OpenAI requests with their `tools` cut to the shortlist. */
export class ToolProxy {
  readonly stats = new ProxyStats();
  readonly #catalogs: GivenCatalogs;
  readonly #recorder: ToolRecorder;
  readonly #upstream: string;
  /** For `previous_response_id`: what a response was offered, and results that it is owed for calls the client never saw. */
  readonly #byResponse = new LRUCache<string, { offered: string[]; owed: JsonObject[] }>({ max: 10_000 });
  /** A stream of several rounds keeps its first id, as clients demand, but the upstream must go on from its last. */
  readonly #lastRoundOf = new LRUCache<string, string>({ max: 10_000 });

  constructor(
    private readonly parts: Parts,
    private readonly options: ProxyOptions,
  ) {
    this.#catalogs = new GivenCatalogs(parts.router.indexer);
    this.#recorder = new ToolRecorder(parts);
    this.#upstream = (options.upstream || process.env.OPENAI_BASE_URL || 'https://api.openai.com/v1').replace(
      /\/+$/,
      '',
    );
  }

  /** `path` is what follows `/v1`. */
  async forward(request: Request, path: string, caller: string): Promise<Response> {
    const send: Send = (sent) =>
      sendUpstream(request, this.#upstream + path + new URL(request.url).search, sent);
    const dialect = request.method === 'POST' ? DIALECTS.get(path) : undefined;
    if (!dialect) return relay(await send(request.body));

    const given = await readBody(request, MAX_BODY_BYTES);
    const body = readRequest(given);
    const lastRound = this.#lastRoundOf.get(String(body.previous_response_id));
    if (lastRound) body.previous_response_id = lastRound;
    const bytes = lastRound ? stringifyExactly(body) : given;
    const tools = toArray(body.tools).flatMap((tool) => functionOf(tool) ?? []);
    if (tools.length === 0) return relay(await send(bytes));

    const choosing = this.#choose(
      dialect,
      body,
      tools,
      caller,
      hashOf(request.headers.get('authorization') ?? ''),
    ).catch((error: unknown) => {
      this.parts.log('warn', `The proxy could not route: ${messageOf(error)}`);
      return 'routing failed';
    });
    if (this.options.shadow) return this.#shadow(await send(bytes), dialect, body, choosing);
    const cut = await choosing;
    if (typeof cut !== 'string') return this.#route(send, dialect, body, cut, tools.length);
    this.stats.countUnrouted();
    return relay(await send(bytes), `all tools; ${cut}`);
  }

  /** The shortlist, or why there is none. */
  async #choose(
    dialect: Dialect,
    body: JsonObject,
    tools: GivenTool[],
    caller: string,
    owner: string,
  ): Promise<Cut | string> {
    if (tools.length <= MIN_CANDIDATES) return 'too few to cut';
    // In these, a call to the fallback could not be kept from the client.
    if (Number(body.n) > 1 || body.background || body.conversation)
      return 'n, background or conversation is set';
    const earlier = this.#byResponse.get(String(body.previous_response_id));
    if (body.previous_response_id && !earlier) return 'unknown previous_response_id';

    const selecting = this.#catalogs.selectorFor(tools, this.parts.router.indexer.expansions, caller);
    // A fault in the tools is reported below.
    selecting.then(({ router }) => this.#recorder.record(caller, router.catalog)).catch(() => undefined);
    const waiting = new AbortController();
    const selector = await Promise.race([
      selecting,
      setTimeout(WAIT_FOR_INDEX_MS, undefined, waiting),
    ]).finally(() => waiting.abort(null));
    if (!selector) return 'still indexing';
    const cut = new Cut(selector, dialect, body, {
      owner: `${owner} ${body.previous_response_id}`,
      offered: earlier?.offered,
    });
    return (await cut.choose()) ?? cut;
  }

  async #route(
    send: Send,
    dialect: Dialect,
    original: JsonObject,
    cut: Cut,
    toolCount: number,
  ): Promise<Response> {
    let body = dialect.extend(original, {
      before: this.#byResponse.get(String(original.previous_response_id))?.owed,
    });
    let searches = 0;
    let firstId: string | undefined;
    const ask = () =>
      send(stringifyExactly({ ...body, tools: cut.tools({ withFallback: searches < MAX_SEARCHES }) }));
    this.stats.countRouted(original.tools, cut.tools({ withFallback: true }));
    const note = `routed; ${cut.offered.length - 1} of ${toolCount} tools`;

    const review: Review = async (response) => {
      const id = String(response.id);
      firstId ??= id;
      const calls = dialect.callsOf(response);
      const results: JsonObject[] = [];
      for (const call of calls)
        if (call.function.name === FALLBACK_NAME) results.push(await cut.resolve(call));
      if (results.length > 0 && results.length === calls.length && searches++ < MAX_SEARCHES) {
        body = dialect.extend(body, { response, results });
        return ask();
      }
      if (dialect !== responsesDialect) return undefined;
      this.#byResponse.set(id, { offered: cut.offered, owed: results });
      if (id !== firstId) this.#lastRoundOf.set(firstId, id);
      return undefined;
    };
    return exchange(await ask(), dialect, review, note);
  }

  /** The client gets the upstream's own bytes, and a copy is read for the tools that were called. */
  #shadow(upstream: Response, dialect: Dialect, body: JsonObject, choosing: Promise<Cut | string>): Response {
    const review: Review = async (response) => {
      const cut = await choosing;
      if (typeof cut === 'string') return void this.stats.countUnrouted();
      this.stats.countRouted(body.tools, cut.tools({ withFallback: true }));
      this.stats.countCalls(
        dialect.callsOf(response).map((call) => call.function.name),
        cut.offered,
      );
      if (dialect === responsesDialect)
        this.#byResponse.set(String(response.id), { offered: cut.offered, owed: [] });
      return undefined;
    };
    exchange(upstream.clone(), dialect, review, '')
      .then((copy) => copy.arrayBuffer())
      .catch(() => undefined);
    return relay(upstream, 'shadow');
  }
}
