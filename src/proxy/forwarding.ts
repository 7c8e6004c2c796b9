import type { Parts } from '../application/parts.js';
import { FALLBACK_NAME } from '../catalog/skill.js';
import { messageOf } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import type { Deliveries } from './deliveries.js';
import { Exchange } from './exchange.js';
import { type Incoming, planRequest } from './plan.js';
import { relayRounds, replyIn } from './rounds.js';
import type { ProxyStats } from './stats.js';
import { relay, type Upstream } from './upstream.js';

interface Service {
  parts: Pick<Parts, 'catalogs' | 'proxySteps' | 'log'>;
  stats: ProxyStats;
  deliveries: Deliveries;
  minTools?: number;
}

/** The ways to forward a request that has been read. `bytes` is its body as the client sent it. */
export class Forwarding {
  constructor(
    private readonly service: Service,
    private readonly incoming: Incoming,
    private readonly upstream: Upstream,
    private readonly bytes: Uint8Array,
  ) {}

  async reply(): Promise<Response> {
    const { stats, deliveries } = this.service;
    const { exchange, note } = await this.#plan();
    const offered = exchange.routed?.session.state.offered;
    if (offered) stats.countRouted(this.incoming.request.tools);
    else stats.countUnrouted();

    // Nothing can need hiding from a client whose conversation has never had our fallback in it.
    const { request, history } = this.incoming;
    if (!offered && (request.obstacle || !history.last)) {
      const response = await this.#sendOnce(exchange);
      this.#watch(response, async (reply) => this.#noteCalls(exchange, reply));
      return relay(response, note);
    }

    let rounds = 0;
    const send = async () => {
      const tried = exchange.delivery;
      if (offered) stats.countRound(exchange.draft, rounds++ > 0);
      const response = await exchange.send(this.upstream);
      deliveries.note(this.incoming, tried, exchange.delivery);
      return response;
    };
    return relayRounds({ exchange, note, send, finish: (shown) => this.#finish(exchange, shown, offered) });
  }

  /** For a request that gets no reply. If it counts tokens, it is written as the request for a reply would be. */
  async preview(mayRoute: boolean): Promise<Response> {
    const { exchange, note } = await this.#plan(mayRoute ? undefined : 'not a request for a reply');
    return relay(await this.#sendOnce(exchange), note);
  }

  /** The client gets the upstream's own bytes, and a copy is read for the tools that were called. */
  async shadow(): Promise<Response> {
    const { stats } = this.service;
    const planning = this.#plan();
    const response = await this.upstream.send(this.bytes);
    this.#watch(response, async (reply) => {
      const { exchange } = await planning;
      const { routed } = exchange;
      if (!routed) return stats.countUnrouted();
      stats.countRouted(this.incoming.request.tools);
      stats.countRound(exchange.draft, false);
      const { offered } = routed.session.state;
      // A tool that was called without being on offer would have taken a search.
      routed.session.addFound(exchange.read(reply)?.calls.map(({ name }) => name) ?? []);
      await this.#finish(exchange, reply, offered);
    });
    return relay(response, 'shadow');
  }

  async #plan(reason?: string): Promise<{ exchange: Exchange; note: string }> {
    const { parts, deliveries, minTools } = this.service;
    const { incoming } = this;
    const delivery = deliveries.choose(incoming);
    const plan =
      reason ??
      (await planRequest(incoming, { catalogs: parts.catalogs, loading: delivery.loading, minTools }).catch(
        (error: unknown) => {
          parts.log('warn', `The proxy could not route: ${messageOf(error)}`);
          return 'routing failed';
        },
      ));
    const all = incoming.request.tools.length + incoming.history.earlierTools.length;
    if (typeof plan === 'string') {
      const withheld = all - incoming.tools.length;
      const note = `all tools${withheld > 0 ? ` but ${withheld} withheld` : ''}; ${plan}`;
      return {
        exchange: new Exchange(incoming, undefined, { allowsMismatch: delivery.allowsMismatch }),
        note,
      };
    }
    const { offered } = plan.session.state;
    const kept = incoming.tools.filter(({ name, kind }) => kind !== 'function' || offered.includes(name));
    return {
      exchange: new Exchange(incoming, plan, delivery),
      note: `routed; ${kept.length} of ${all} tools`,
    };
  }

  /** A request that needs no change goes byte for byte. */
  #sendOnce(exchange: Exchange): Promise<Response> {
    const { request, history, tools } = this.incoming;
    const isAsGiven = (tool: Incoming['tools'][number], at: number) =>
      tool.description === request.tools[at].description;
    const isSame =
      !exchange.routed &&
      !history.isRestored &&
      tools.length === request.tools.length &&
      tools.every(isAsGiven);
    return isSame ? this.upstream.send(this.bytes) : exchange.send(this.upstream);
  }

  #watch(response: Response, onReply: (reply: JsonObject) => Promise<unknown>): void {
    if (!response.ok) return;
    replyIn(response.clone(), this.incoming.provider)
      .then((reply) => reply && onReply(reply))
      .catch(() => undefined);
  }

  #noteCalls(exchange: Exchange, shown: JsonObject): string[] {
    const called = (exchange.read(shown)?.calls ?? [])
      .map(({ name }) => name)
      .filter((name) => name !== FALLBACK_NAME);
    for (const skill of called) {
      if (exchange.routed) exchange.routed.session.noteCall(skill);
      else this.incoming.report({ type: 'chosen', skill });
    }
    return called;
  }

  async #finish(exchange: Exchange, shown?: JsonObject, offered?: readonly string[]): Promise<void> {
    if (!shown) return;
    const { caller, tools } = this.incoming;
    const called = this.#noteCalls(exchange, shown);
    const wasCut = (name: string) =>
      !offered?.includes(name) && tools.some((tool) => tool.name === name && tool.kind === 'function');
    if (offered) this.service.stats.countCalls(called, (name) => !wasCut(name));
    await this.service.parts.proxySteps.write(caller.name, exchange.stepsFor(shown));
  }
}
