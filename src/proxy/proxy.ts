import type { Parts } from '../application/parts.js';
import type { Caller } from '../common/caller.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { hashOf } from '../common/hash.js';
import type { JsonObject } from '../common/json.js';
import { bothEnds } from '../common/text.js';
import { requestIn } from '../conversation/select-tools.js';
import { readBody } from '../http/body.js';
import { CREDENTIAL_HEADERS } from '../http/guard.js';
import { PROVIDERS } from '../providers/index.js';
import type { Endpoint, Provider } from '../providers/provider.js';
import { TRACED_TEXT_LENGTH } from '../trace/trace.js';
import { Deliveries } from './deliveries.js';
import { Forwarding } from './forwarding.js';
import { History, type Step } from './history.js';
import type { ProxyOptions } from './options.js';
import type { Incoming } from './plan.js';
import { decodeBody, MAX_PROXIED_BYTES } from './request-body.js';
import { ProxyStats } from './stats.js';
import { responseKey } from './step-keys.js';
import { forwardStored } from './stored.js';
import { NOTE_HEADER, relay, Upstream } from './upstream.js';

function endpointOf(method: string, path: string): { provider?: Provider; endpoint?: Endpoint } {
  const all = PROVIDERS.map((provider) => ({
    provider,
    endpoint: provider.requests.endpointOf(method, path),
  }));
  return all.find(({ endpoint }) => endpoint) ?? {};
}

/** Forwards requests to an LLM with their tools cut to the shortlist. */
export class ToolProxy {
  readonly stats = new ProxyStats();
  readonly #deliveries: Deliveries;

  constructor(
    private readonly parts: Parts,
    private readonly options: ProxyOptions,
  ) {
    this.#deliveries = new Deliveries(options.deferLoading);
  }

  /** `path` is what follows `/v1`, or the whole of one of Azure's. */
  async forward(client: Request, path: string, caller: Caller): Promise<Response> {
    const { provider, endpoint } = endpointOf(client.method, path);
    const upstream = new Upstream(client, path, this.options, provider);
    const unchanged = async (body: RequestInit['body'], why: string) =>
      relay(await upstream.send(body), `unchanged; ${why}`);
    if (!provider || !endpoint) return unchanged(client.body, 'not a path with tools');
    if (endpoint.kind === 'stored') {
      const key = responseKey(endpoint.id);
      const stored = (await this.parts.proxySteps.read<Step>(caller.name, [key])).get(key)?.stored;
      return stored
        ? forwardStored(upstream, provider, endpoint.id, stored)
        : unchanged(client.body, 'not routed here');
    }

    const bytes = await readBody(client, MAX_PROXIED_BYTES);
    const body = await decodeBody(bytes, client.headers);
    if (!body) return unchanged(bytes, 'the body could not be read');
    const incoming = await this.#read(provider, body, client.headers, caller);
    const { request, history } = incoming;
    if (request.tools.length + history.earlierTools.length === 0 && !history.isRestored)
      return unchanged(bytes, 'no tools');

    const { shadow, minTools = this.parts.options.minTools } = this.options;
    const service = { parts: this.parts, stats: this.stats, deliveries: this.#deliveries, minTools };
    if (endpoint.kind !== 'reply') {
      if (shadow) return relay(await upstream.send(bytes), 'shadow');
      return new Forwarding(service, incoming, upstream, bytes).preview(endpoint.kind === 'count');
    }

    const message = bothEnds(requestIn(request.messages).query, TRACED_TEXT_LENGTH);
    const { requestId, trace, report } = this.parts.activity.open('proxy', caller, {
      message,
      api: provider.name,
      model: request.model,
    });
    try {
      const forwarding = new Forwarding(service, { ...incoming, report }, upstream, bytes);
      const response = await (shadow ? forwarding.shadow() : forwarding.reply());
      trace({
        type: 'response',
        status: response.ok ? 'ok' : 'error',
        text: `HTTP ${response.status}: ${response.headers.get(NOTE_HEADER)}`,
      });
      response.headers.set(`${NOTE_HEADER}-request-id`, requestId);
      return response;
    } catch (error) {
      trace({ type: 'response', status: 'error', text: messageOf(error) });
      throw error;
    }
  }

  async #read(provider: Provider, body: JsonObject, headers: Headers, caller: Caller): Promise<Incoming> {
    const request = provider.requests.read(body);
    const credential = hashOf(
      JSON.stringify([this.options.shadow, CREDENTIAL_HEADERS.map((name) => headers.get(name))]),
    );
    const history = await new History(this.parts.proxySteps, provider, request, {
      caller: caller.name,
      credential,
    }).recall();
    const names = new Set(request.tools.map(({ name }) => name));
    const given = [...request.tools, ...history.earlierTools.filter(({ name }) => !names.has(name))];
    const tools = this.parts.catalogs.admit(caller, given);

    const admitted = new Set(tools.map(({ name }) => name));
    const barred = request.chosen.filter((name) => names.has(name) && !admitted.has(name));
    if (barred.length > 0 && !this.options.shadow)
      throw new SkillRouterError(
        'forbidden',
        `tool_choice names ${barred.join(', ')}, which this caller may not be offered.`,
      );
    return { provider, body, request, history, caller, tools, report() {} };
  }
}
