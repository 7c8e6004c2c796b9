import { LRUCache } from 'lru-cache';
import { hashOf } from '../common/hash.js';
import { type FallbackResult, foundBy } from './fallback.js';
import { readTurns } from './messages.js';
import type { Router } from './router.js';
import { type Selected, selectTools } from './select-tools.js';

const REMEMBERED_TURNS = 10_000;
/** Of a conversation that it has not seen, as after a restart, this many turns are gone through again. */
const REPLAYED_TURNS = 8;

export interface Conversing {
  /** Keeps apart conversations of different people that read the same. */
  owner?: string;
  /** What was offered before these messages, where a server holds the earlier ones. */
  offered?: readonly string[];
  include?: readonly string[];
}

/** `selectTools` for callers that hand over the messages and keep nothing. It knows a conversation by what its user said. */
export class ToolSelector {
  readonly #offered = new LRUCache<string, readonly string[]>({ max: REMEMBERED_TURNS });

  constructor(readonly router: Router) {}

  async select(
    messages: readonly object[],
    { owner = '', offered: before, include }: Conversing = {},
  ): Promise<Selected> {
    let key = owner;
    const turns = messages.flatMap((message, at) => {
      const [turn] = readTurns([message]);
      if (turn?.role !== 'user') return [];
      key = hashOf(`${key}\n${turn.text}`);
      return [{ key, end: at + 1 }];
    });
    const known = turns.findLastIndex((turn) => this.#offered.has(turn.key));
    let offered = known >= 0 ? this.#offered.get(turns[known].key) : before;
    const names = ({ skills }: Selected) => skills.map(({ name }) => name);
    for (const { end } of turns.slice(known + 1, -1).slice(-REPLAYED_TURNS)) {
      offered = names(await selectTools(this.router, { messages: messages.slice(0, end), offered }));
    }
    const selected = await selectTools(this.router, { messages, offered, include });
    if (turns.length > 0 && !selected.route?.degraded) this.#offered.set(key, names(selected));
    return selected;
  }

  /** The fallback's search. What it finds is offered in that conversation from now on. */
  async search(
    request: unknown,
    messages: readonly object[],
    conversing: Conversing = {},
  ): Promise<FallbackResult> {
    const result =
      typeof request === 'string' && request.trim()
        ? foundBy(await this.router.route({ query: request }))
        : { found: [] };
    await this.select(messages, { ...conversing, include: result.found.map(({ name }) => name) });
    return result;
  }
}
