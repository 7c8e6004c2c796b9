import { estimateTokens } from '../common/text.js';
import type { Draft } from '../providers/delivery.js';
import type { RequestTool } from '../providers/provider.js';

/** A tool that the model has yet to load costs nothing. */
const tokensOf = (tools: readonly RequestTool[]) =>
  estimateTokens(
    JSON.stringify(tools.flatMap(({ kind, definition }) => (kind === 'deferred' ? [] : definition))),
  );

/** What the proxy has done since it started, or in shadow mode, would have. */
export class ProxyStats {
  readonly #counts = { routed: 0, unrouted: 0, tokensBefore: 0, tokensAfter: 0, calls: 0, callsOffered: 0 };

  countUnrouted(): void {
    this.#counts.unrouted++;
  }

  countRouted(all: readonly RequestTool[]): void {
    this.#counts.routed++;
    this.#counts.tokensBefore += tokensOf(all);
  }

  /** A round after a search would not have been needed at all, so its messages count too. */
  countRound({ tools, offered, entries }: Draft, isExtra: boolean): void {
    const loaded = tools.filter(({ name, kind }) => kind !== 'function' || offered?.includes(name));
    this.#counts.tokensAfter += tokensOf(loaded) + (isExtra ? estimateTokens(JSON.stringify(entries)) : 0);
  }

  countCalls(called: readonly string[], wasOffered: (name: string) => boolean): void {
    this.#counts.calls += called.length;
    this.#counts.callsOffered += called.filter(wasOffered).length;
  }

  report() {
    const { tokensBefore, tokensAfter, calls, callsOffered } = this.#counts;
    return {
      ...this.#counts,
      tokensSaved: tokensBefore - tokensAfter,
      recall: calls > 0 ? callsOffered / calls : null,
    };
  }
}
