import { hashOf } from '../common/hash.js';
import type { JsonObject } from '../common/json.js';
import type { SessionState } from '../conversation/tool-session.js';
import { fingerprintOf, prefixKeys } from '../conversation/transcript.js';
import type { Entry } from '../providers/delivery.js';
import type { Provider, ProviderRequest, RequestTool } from '../providers/provider.js';
import type { ProxyStepStore } from '../store/proxy-steps.js';

/*
 * The client's copy of a conversation lacks what the proxy hid and added. That is recorded under each reply that it
 * led to, and put back whenever the reply is in a later request, so the provider always sees the same prefix.
 */

/** What the proxy did to get one reply. */
export interface Step {
  model: string;
  loading?: string;
  allowsMismatch?: boolean;
  session?: SessionState;
  /** The tools that were added just before the reply. */
  added: string[];
  /** The reply as the model gave it, with its searches and their answers, if the client got less. */
  hidden?: { entries: Entry[]; fingerprint: string; isSigned: boolean };
  /** If the provider has stored the conversation. */
  stored?: Stored;
}

export interface Stored {
  /** The responses that the client took for one. The conversation goes on from the last. */
  ids: string[];
  /** The answers to searches in the last of them, which the provider still waits for. */
  owed: Entry[];
  /** The tools that the stored conversation holds. */
  loaded: string[];
  /** The key of the client's definitions, if it sent those as a message, and so only once. */
  toolsKey?: string;
}

export interface Owner {
  caller: string;
  /** Keeps apart conversations of different people that read the same. */
  credential: string;
}

/** Enough for a client that returns only some of a reply's items. */
const MAX_MARKS = 6;

export const responseKey = (id: string) => hashOf(`response ${id}`);

function repliesIn({ messages: format }: Provider, messages: readonly JsonObject[]) {
  const spans: { start: number; end: number }[] = [];
  messages.forEach((message, at) => {
    if (!format.isFromModel(message)) return;
    const last = spans.at(-1);
    if (format.hasItems && last?.end === at) last.end++;
    else spans.push({ start: at, end: at + 1 });
  });
  return spans;
}

/** A request's messages, with all that the proxy has done to them. */
export class History {
  readonly entries: Entry[] = [];
  /** The latest step that is on record. */
  last?: Step;
  /** Of the stored response that the request carries on from. */
  previous?: Stored;
  /** Tools that the client sent earlier, and that still hold. */
  earlierTools: RequestTool[] = [];
  /** There is signed thinking, and it was signed with tools that we did not choose. */
  isForeign = false;
  /** Something that the client does not know of has been put back. */
  isRestored = false;
  readonly #prefixes: string[];
  /** The same, by the user's words alone. */
  readonly #userPrefixes: string[];

  constructor(
    private readonly store: ProxyStepStore,
    private readonly provider: Provider,
    private readonly request: ProviderRequest,
    private readonly owner: Owner,
  ) {
    this.#prefixes = prefixKeys(request.messages, `${provider.name} ${request.previousId}`);
    const spoken = request.messages.map((message) => (message.role === 'user' ? message : {}));
    this.#userPrefixes = prefixKeys(spoken, `${provider.name} ${request.previousId} ${owner.credential}`);
  }

  async recall(): Promise<this> {
    const { provider, store, owner } = this;
    const { messages, previousId } = this.request;
    const replies = repliesIn(provider, messages).map(({ start, end }) => {
      const reply = messages.slice(start, end);
      const { byMark, byText } = this.#keysOf(reply, start);
      const isSigned = this.isSigned(reply);
      return { start, end, reply, isSigned, keys: [...byMark.slice(0, 1), ...(isSigned ? [] : [byText])] };
    });
    const previousKey = previousId ? [responseKey(previousId)] : [];
    const steps = await store.read<Step>(owner.caller, [
      ...previousKey,
      ...replies.flatMap(({ keys }) => keys),
    ]);
    await this.#carryOn(steps.get(previousKey[0]));

    let copied = 0;
    for (const { start, end, reply, keys } of replies) {
      const step = keys.map((key) => steps.get(key)).find(Boolean);
      if (!step) continue;
      this.last = step;
      this.entries.push(
        { messages: messages.slice(copied, start) },
        { added: step.added },
        ...this.#restored(step, reply),
      );
      copied = end;
    }
    this.entries.push({ messages: messages.slice(copied) });
    this.isForeign = !this.last && replies.some(({ isSigned }) => isSigned);
    if (!this.last && !this.isForeign) await this.#recallTools(replies.map(({ start }) => start));
    return this;
  }

  isSigned(reply: readonly JsonObject[]): boolean {
    return Boolean(this.provider.signedThinking) && reply.flatMap(this.provider.messages.marksIn).length > 0;
  }

  /** The keys under which a later request will look for the step that led to this reply. */
  keysOfNext(reply: readonly JsonObject[]): string[] {
    const { byMark, byText } = this.#keysOf(reply, this.request.messages.length);
    return [
      ...byMark.slice(0, this.provider.signedThinking ? 1 : MAX_MARKS),
      byText,
      this.#userPrefixes[this.request.messages.length],
    ];
  }

  /** A mark cannot be guessed, so it needs no credential beside it, and outlasts a token that is renewed. */
  #keysOf(reply: readonly JsonObject[], at: number) {
    const prefix = this.#prefixes[at];
    return {
      byMark: reply.flatMap(this.provider.messages.marksIn).map((mark) => hashOf(prefix + mark)),
      byText: hashOf(prefix + this.owner.credential + fingerprintOf(reply)),
    };
  }

  /** A client that keeps only a summary of each reply can still be given the tools that it had. */
  async #recallTools(replyStarts: number[]): Promise<void> {
    const keys = [...new Set(replyStarts.map((at) => this.#userPrefixes[at]))];
    this.last = [...(await this.store.read<Step>(this.owner.caller, keys)).values()].at(-1);
  }

  async #carryOn(step?: Step): Promise<void> {
    if (!step?.stored) return;
    const { ids, owed, toolsKey } = step.stored;
    [this.last, this.previous] = [step, step.stored];
    this.entries.push(...owed);
    this.isRestored = owed.length > 0 || ids.at(-1) !== this.request.previousId;
    if (!toolsKey) return;
    this.earlierTools =
      (await this.store.read<RequestTool[]>(this.owner.caller, [toolsKey])).get(toolsKey) ?? [];
  }

  /** A reply that the client has rewritten stays as the client has it. */
  #restored({ hidden }: Step, reply: JsonObject[]): Entry[] {
    const { messages: format, signedThinking } = this.provider;
    const isSame =
      hidden?.fingerprint === fingerprintOf(reply) || reply.some((item) => format.isReference?.(item));
    if (!hidden || !isSame) return [{ messages: reply }];
    this.isRestored = true;
    const last = hidden.entries.findLastIndex((entry) => 'messages' in entry);
    const dropsThinking = hidden.isSigned && !this.isSigned(reply);
    return hidden.entries.map((entry, at) => {
      if (!('messages' in entry)) return entry;
      const messages = at === last ? format.restore(entry.messages, reply) : entry.messages;
      return { messages: (dropsThinking && signedThinking?.without(messages)) || messages };
    });
  }
}
