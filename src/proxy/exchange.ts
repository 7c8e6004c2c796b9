import { FALLBACK_NAME } from '../catalog/skill.js';
import { stringifyExactly } from '../common/exact-json.js';
import { hashOf } from '../common/hash.js';
import { isObject, type JsonObject } from '../common/json.js';
import {
  addedIn,
  afterRefusal,
  type Delivery,
  type Draft,
  type Entry,
  writeRequest,
} from '../providers/delivery.js';
import type { Call } from '../providers/message.js';
import type { Reply } from '../providers/provider.js';
import { totalUsage } from '../providers/usage.js';
import type { Step } from './history.js';
import type { Incoming, Routed } from './plan.js';
import { responseKey } from './step-keys.js';
import type { Upstream } from './upstream.js';

/** After this many rounds of nothing but searching, the model is made to answer, or to call another tool if it must call. */
const MAX_SEARCH_ROUNDS = 3;

const isSearch = ({ name }: Call) => name === FALLBACK_NAME;

/** One of the client's requests, and the rounds with the upstream that it takes. Without `routed`, no tool is cut. */
export class Exchange {
  /** This reply's rounds, each followed by the answers to its searches. */
  readonly #entries: Entry[] = [];
  readonly #responses: JsonObject[] = [];
  readonly #replies: Reply[] = [];
  #body: JsonObject;
  #round = 0;

  constructor(
    readonly incoming: Incoming,
    readonly routed: Routed | undefined,
    public delivery: Delivery,
  ) {
    this.#body = incoming.body;
  }

  /** Of all rounds, if there were several. */
  get usage(): JsonObject | undefined {
    return this.#round > 0
      ? totalUsage(this.#responses.map(({ usage }) => (isObject(usage) ? usage : undefined)))
      : undefined;
  }

  get draft(): Draft {
    const { request, history, tools } = this.incoming;
    const isLastRound = this.#round >= MAX_SEARCH_ROUNDS;
    const offered = this.routed?.session.state.offered.filter(
      (name) => !(isLastRound && request.mustCall && name === FALLBACK_NAME),
    );
    // OpenAI takes 128 tools, so the fallback must not be one too many.
    const isAllListed =
      !this.delivery.loading &&
      tools.every(({ name, kind }) => kind !== 'function' || offered?.includes(name));
    return {
      body: this.#body,
      entries: [...history.entries, { added: this.routed?.added ?? [] }, ...this.#entries],
      tools: this.routed && !isAllListed ? [...tools, this.routed.fallback] : tools,
      offered,
      chosen: request.chosen,
      stored: history.previous?.loaded,
      previousId: history.previous?.ids.at(-1),
      forbidsCalls: isLastRound && !request.mustCall,
    };
  }

  /** Sends the next round. If the upstream refuses the way that tools were added, it tries the next best. */
  async send(upstream: Upstream): Promise<Response> {
    const { provider } = this.incoming;
    const before = this.delivery;
    let refusal: Response | undefined;
    for (let next: Delivery | undefined = before; next;) {
      this.delivery = next;
      const [{ draft }, headers] = [this, upstream.newHeaders()];
      const response = await upstream.send(
        stringifyExactly(writeRequest(provider, draft, next, headers)),
        headers,
      );
      if (response.ok) return response;
      const bytes = await response.bytes();
      // The client can mend a signature, and knows nothing of our request to drop it.
      if (!refusal || next.allowsMismatch === before.allowsMismatch)
        refusal = new Response(bytes.length > 0 ? bytes : null, response);
      next = afterRefusal(provider, draft, next, {
        status: response.status,
        message: Buffer.from(bytes).toString(),
      });
    }
    this.delivery = before;
    return refusal as Response;
  }

  /** Takes in a round's response, and answers its searches. True if the model should be asked again. */
  async review(response: JsonObject): Promise<boolean> {
    const { provider, body } = this.incoming;
    const reply = this.read(response, body);
    if (!reply) return false;
    this.#responses.push(response);
    this.#replies.push(reply);
    this.#entries.push({ messages: reply.messages });

    const searches = reply.messages.flatMap(provider.messages.callsIn).filter(isSearch);
    for (const { id: callId, arguments: args } of searches) {
      const { text = 'You have all the tools already.', added = [] } =
        (await this.routed?.session.search(args)) ?? {};
      this.#entries.push({ added, search: { callId, text } });
    }
    const wasStopped = reply.finish === 'length' || reply.finish === 'content_filter';
    if (
      searches.length === 0 ||
      !reply.calls.every(isSearch) ||
      wasStopped ||
      this.#round >= MAX_SEARCH_ROUNDS
    )
      return false;
    this.#body = { ...this.#body, ...reply.carried };
    this.#round++;
    return true;
  }

  /** Nothing, if it is not a reply. It then goes to the client as it is. */
  read(response: JsonObject, request?: JsonObject): Reply | undefined {
    try {
      return this.incoming.provider.replies.read(response, request);
    } catch {
      return undefined;
    }
  }

  /** What must be on record before the client has `shown`, its reply, by the keys that it will be looked for under. */
  stepsFor(shown: JsonObject): Map<string, unknown> {
    const { request, history } = this.incoming;
    const reply = this.read(shown);
    if (!reply) return new Map();
    const hasSearched = this.#entries.some((entry) => 'search' in entry);
    const step: Step = {
      model: request.model,
      loading: this.routed ? this.delivery.loading?.name : history.last?.loading,
      allowsMismatch: this.delivery.allowsMismatch,
      session: this.routed?.session.state ?? history.last?.session,
      added: this.routed?.added ?? [],
      shown: history.describe(reply.messages),
      hidden: hasSearched ? this.#entries : undefined,
    };
    const essence = ({ model, loading, allowsMismatch, session }: Partial<Step> = {}) =>
      JSON.stringify([model, loading, allowsMismatch, session]);
    const isNews =
      hasSearched || (this.routed && (step.shown.isSigned || essence(step) !== essence(history.last)));
    const steps = new Map<string, unknown>(
      isNews ? history.keys.ofNext(reply.messages).map((key) => [key, step]) : [],
    );
    if (request.isStored && reply.id) this.#addStored(steps, reply.id, step);
    return steps;
  }

  #addStored(steps: Map<string, unknown>, id: string, step: Step): void {
    const { request, history } = this.incoming;
    const { entries, tools, offered } = this.draft;
    const held = request.tools.filter(({ holder }) => holder).map(({ holder, ...tool }) => tool);
    const toolsKey = held.length > 0 ? hashOf(stringifyExactly(held)) : history.previous?.toolsKey;
    if (toolsKey && held.length > 0) steps.set(toolsKey, held);

    const owed = this.#entries.slice(this.#entries.findLastIndex((entry) => 'messages' in entry) + 1);
    const loaded = new Set([
      ...(history.previous?.loaded ?? []),
      ...(this.delivery.loading ? addedIn(entries) : []),
      ...tools
        .filter(
          ({ name, holder, kind }) => holder && (kind !== 'function' || (offered?.includes(name) ?? true)),
        )
        .map(({ name }) => name),
    ]).difference(new Set(addedIn(owed)));
    const ids = this.#replies.flatMap((reply) => reply.id ?? []);
    steps.set(responseKey(id), {
      ...step,
      hidden: undefined,
      stored: { ids, owed, loaded: [...loaded], toolsKey },
    });
  }
}
