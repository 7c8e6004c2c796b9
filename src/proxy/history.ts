import { hashOf } from '../common/hash.js';
import type { JsonObject } from '../common/json.js';
import type { SessionState } from '../conversation/tool-session.js';
import { fingerprintOf } from '../conversation/transcript.js';
import type { Entry } from '../providers/delivery.js';
import type { Provider, ProviderRequest, RequestTool } from '../providers/provider.js';
import type { ProxyStepStore } from '../store/proxy-steps.js';
import { responseKey, StepKeys } from './step-keys.js';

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
  /** Of the reply as the client got it. */
  shown: { fingerprint: string; marks: string[]; isSigned: boolean };
  /** The reply as the model gave it, with its searches and their answers, if the client got less. */
  hidden?: Entry[];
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

/** The runs of messages that the model wrote. A run of items may hold more than one reply. */
function runsIn({ messages: format }: Provider, messages: readonly JsonObject[]) {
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
  readonly keys: StepKeys;

  constructor(
    private readonly store: ProxyStepStore,
    private readonly provider: Provider,
    private readonly request: ProviderRequest,
    private readonly owner: Owner,
  ) {
    this.keys = new StepKeys(provider, request, owner.credential);
  }

  async recall(): Promise<this> {
    const { messages, previousId } = this.request;
    const runs = runsIn(this.provider, messages);
    const places = runs.flatMap(({ start, end }) =>
      messages.slice(start, end).map((_, offset) => this.#placeAt(start + offset, start, end)),
    );
    const previousKey = previousId ? [responseKey(previousId)] : [];
    const wanted = places.flatMap(({ keys, looseKeys }) => [...keys, ...looseKeys]);
    const steps = await this.store.read<Step>(this.owner.caller, [...previousKey, ...wanted]);
    await this.#carryOn(steps.get(previousKey[0]));

    let copied = 0;
    for (const { at, end, keys, looseKeys } of places) {
      const inPlace = keys.map((key) => steps.get(key)).find(Boolean);
      const step = inPlace ?? steps.get(looseKeys[0]);
      if (!step || at < copied) continue;
      const { reply, isSame } = this.#replyOf(step, messages.slice(at, end));
      if (!inPlace && !isSame) continue;
      // A reply that the client has rewritten stays as the client has it.
      const entries = isSame ? this.#restored(step, reply) : [{ messages: reply }];
      this.entries.push({ messages: messages.slice(copied, at) }, { added: step.added }, ...entries);
      [this.last, copied] = [step, at + reply.length];
    }
    this.entries.push({ messages: messages.slice(copied) });
    this.isForeign = !this.last && this.#isSigned(messages);
    if (!this.last && !this.isForeign) await this.#recallTools(runs.map(({ start }) => start));
    return this;
  }

  /** What a later request's copy of a reply is known by. */
  describe(reply: readonly JsonObject[]): Step['shown'] {
    const marks = this.keys.marksIn(reply).map((mark) => hashOf(mark));
    return { fingerprint: fingerprintOf(reply), marks, isSigned: this.#isSigned(reply) };
  }

  #isSigned(messages: readonly JsonObject[]): boolean {
    return (
      Boolean(this.provider.signedThinking) && messages.flatMap(this.provider.messages.marksIn).length > 0
    );
  }

  /** The keys of a reply that may start with this message. */
  #placeAt(at: number, start: number, end: number) {
    const run = this.request.messages.slice(at, end);
    const marks = this.keys.marksIn(run.slice(0, 1)).slice(0, 1);
    const byText = at === start && !this.#isSigned(run) ? [this.keys.byText(run, at)] : [];
    const keys = [...marks.map((mark) => this.keys.inPlace(mark, at)), ...byText];
    return { at, end, keys, looseKeys: marks.map(this.keys.anywhere) };
  }

  /** As much of a run as is this step's reply. The client may have put messages of its own after it. */
  #replyOf({ shown }: Step, run: JsonObject[]): { reply: JsonObject[]; isSame: boolean } {
    const marked = run.findLastIndex((item) =>
      this.keys.marksIn([item]).some((mark) => shown.marks.includes(hashOf(mark))),
    );
    const whole = run.findIndex(
      (_, at) => at >= marked && fingerprintOf(run.slice(0, at + 1)) === shown.fingerprint,
    );
    const reply = run.slice(0, Math.max(marked, whole, 0) + 1);
    return { reply, isSame: whole >= 0 || reply.some((item) => this.provider.messages.isReference?.(item)) };
  }

  /** A client that keeps only a summary of each reply can still be given the tools that it had. */
  async #recallTools(replyStarts: number[]): Promise<void> {
    const keys = [...new Set(replyStarts.map((at) => this.keys.byUser(at)))];
    this.last = [...(await this.store.read<Step>(this.owner.caller, keys)).values()].at(-1);
  }

  async #carryOn(step?: Step): Promise<void> {
    if (!step?.stored) return;
    const { ids, owed, loaded, toolsKey } = step.stored;
    [this.last, this.previous] = [step, step.stored];
    this.entries.push(...owed);
    this.isRestored = owed.length + loaded.length > 0 || ids.at(-1) !== this.request.previousId;
    if (!toolsKey) return;
    this.earlierTools =
      (await this.store.read<RequestTool[]>(this.owner.caller, [toolsKey])).get(toolsKey) ?? [];
  }

  #restored({ hidden, shown }: Step, reply: JsonObject[]): Entry[] {
    const { messages: format, signedThinking } = this.provider;
    if (!hidden) return [{ messages: reply }];
    this.isRestored = true;
    const last = hidden.findLastIndex((entry) => 'messages' in entry);
    const dropsThinking = shown.isSigned && !this.#isSigned(reply);
    return hidden.map((entry, at) => {
      if (!('messages' in entry)) return entry;
      const messages = at === last ? format.restore(entry.messages, reply) : entry.messages;
      return { messages: (dropsThinking && signedThinking?.without(messages)) || messages };
    });
  }
}
