import { fallbackDefinition } from '../catalog/fallback.js';
import { FALLBACK_NAME, type Skill } from '../catalog/skill.js';
import { bothEnds } from '../common/text.js';
import { parseArguments } from '../dispatch/parse.js';
import { callsIn, isUserTurn, readTurns } from '../providers/turns.js';
import type { RouteResult } from '../routing/contract.js';
import { withRequired } from '../routing/shortlist.js';
import type { RoutingEvent } from '../trace/contract.js';
import { routeEvent } from '../trace/trace.js';
import type { CallerRouter } from './caller-router.js';
import { searchSkills, summarizeFallback } from './fallback.js';
import { MAX_TOOLS, requestIn, selectTools } from './select-tools.js';

/** All that a conversation must remember between steps. */
export interface SessionState {
  offered: string[];
  /** Those that only a search has brought in since the user last spoke. */
  searched?: string[];
}

/** What the way to the model allows: a new list, only more tools, or only what a search finds. */
export type Freedom = 'replace' | 'append' | 'search only';

export interface StepOptions {
  /** Tools that stay whatever was asked. */
  keep?: readonly string[];
  freedom?: Freedom;
  signal?: AbortSignal;
}

export interface Found {
  /** What the model reads. */
  text: string;
  found: string[];
  /** Those that were not on offer before, with what they require. */
  added: string[];
}

/** Of a conversation that is not remembered, this many turns are gone through again. */
const REPLAYED_TURNS = 8;
const MISROUTE_LENGTH = 10_000;

function requestOf(args: unknown): string {
  try {
    const { request, query } = parseArguments(args);
    return [request, query].find((text) => typeof text === 'string') ?? '';
  } catch {
    return '';
  }
}

/** One conversation's tools, for every way in: those for the next step, the fallback's search, and what was called. */
export class ToolSession {
  #offered: string[];
  #searched: Set<string>;
  #messages: readonly object[];

  constructor(
    private readonly router: CallerRouter,
    private readonly report: (event: RoutingEvent) => void = () => {},
    { offered, searched }: SessionState = { offered: [] },
    messages: readonly object[] = [],
  ) {
    this.#messages = messages;
    this.#offered = offered;
    this.#searched = new Set(searched);
  }

  get state(): SessionState {
    return { offered: this.#offered, searched: [...this.#searched] };
  }

  /** What is on offer now, the fallback included. */
  get skills(): Skill[] {
    return this.#offered.flatMap((name): Skill | [] =>
      name === FALLBACK_NAME ? fallbackDefinition : (this.router.catalog.find(name) ?? []),
    );
  }

  /** Chooses the tools for the step that follows these messages. */
  async next(
    messages: readonly object[],
    options: StepOptions = {},
  ): Promise<{ added: string[]; route?: RouteResult }> {
    const before = this.#offered;
    const { query, route } = await this.#select(messages, options);
    if (route) this.report(routeEvent(query, route, this.#offered));
    // The first list is not an addition to anything.
    return { added: before.length > 0 ? this.#offered.filter((name) => !before.includes(name)) : [], route };
  }

  /** Goes through messages that it has not seen, from `start` on, as if it had been there. */
  async catchUp(messages: readonly object[], start = 0): Promise<void> {
    const userTurns = messages.flatMap((message, at) => (at >= start && isUserTurn(message) ? at : []));
    const lastCall = messages.findLastIndex((message) => callsIn(message).length > 0);
    for (let at = userTurns.at(-REPLAYED_TURNS - 1) ?? start; at < messages.length; at++) {
      // The last turn is left to `next`, unless it has led to calls already.
      if (userTurns.includes(at) && (at !== userTurns.at(-1) || at < lastCall))
        await this.#select(messages.slice(0, at + 1), {});
      if (start > 0) this.#messages = messages.slice(0, at);
      for (const { name, arguments: args } of callsIn(messages[at])) {
        if (name === FALLBACK_NAME) await this.#search(requestOf(args));
        else if (start > 0) this.noteCall(name);
      }
    }
  }

  /** Answers a call to the fallback. What it finds is offered from now on. */
  async search(args: unknown): Promise<Found> {
    const request = requestOf(args);
    const result = await this.#search(request);
    this.report({ type: 'search', request: bothEnds(request, MISROUTE_LENGTH), found: result.found });
    return result;
  }

  /** The same for a search that the dispatcher has run. Gives the tools that are new. */
  noteSearch(args: unknown, found: string[]): string[] {
    this.report({ type: 'search', request: bothEnds(requestOf(args), MISROUTE_LENGTH), found });
    return this.addFound(found);
  }

  /** Offers these from now on, and gives those that are new. */
  add(names: readonly string[]): string[] {
    const find = (name: string) => this.router.catalog.find(name);
    const wanted = withRequired(
      names.flatMap((name) => find(name) ?? []),
      find,
    );
    const added = wanted.map(({ name }) => name).filter((name) => !this.#offered.includes(name));
    this.#offered = [...this.#offered, ...added];
    return added;
  }

  /** The same, for tools that routing had missed. */
  addFound(found: string[]): string[] {
    const added = this.add(found);
    for (const name of added) if (found.includes(name)) this.#searched.add(name);
    return added;
  }

  /** The model has called a tool. If only a search had found it, routing had missed it. */
  noteCall(called: string): void {
    const skill = this.router.catalog.find(called)?.name ?? called;
    this.report({ type: 'chosen', skill });
    if (!this.#searched.delete(skill)) return;
    const { query, history } = requestIn(this.#messages);
    const said = readTurns(history)
      .filter(({ text }) => text)
      .slice(-2)
      .map(({ role, text }) => ({ role, content: bothEnds(text, MISROUTE_LENGTH) }));
    if (query)
      this.report({
        type: 'misroute',
        query: bothEnds(query, MISROUTE_LENGTH),
        skill,
        ...(said.length > 0 && { history: said }),
      });
  }

  async #select(messages: readonly object[], { keep = [], freedom = 'replace', signal }: StepOptions) {
    const isFirst = this.#offered.length === 0;
    const isNewRequest = this.#isNewRequest(messages);
    const selected = await selectTools(this.router, {
      messages: freedom === 'search only' && !isFirst ? [] : messages,
      offered: this.#offered,
      include: [...keep, ...(isNewRequest ? [] : this.#searched)],
      maxTools: freedom === 'replace' ? MAX_TOOLS + keep.length : Number.POSITIVE_INFINITY,
      signal,
    });
    if (isNewRequest) this.#searched.clear();
    this.#messages = messages;
    this.#offered = selected.skills.map(({ name }) => name);
    return selected;
  }

  #isNewRequest(messages: readonly object[]): boolean {
    const last = messages.findLast((message) => readTurns([message]).length > 0);
    return last !== undefined && isUserTurn(last);
  }

  async #search(request: string): Promise<Found> {
    const result = await searchSkills(this.router, request);
    const found = result.found.map(({ name }) => name);
    return { text: summarizeFallback(result), found, added: this.addFound(found) };
  }
}
