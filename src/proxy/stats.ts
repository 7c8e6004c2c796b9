import { estimateTokens } from '../common/text.js';

/** What the proxy has done since it started, or in shadow mode, would have. */
export class ProxyStats {
  readonly #counts = { routed: 0, unrouted: 0, tokensBefore: 0, tokensAfter: 0, calls: 0, callsOffered: 0 };

  countUnrouted(): void {
    this.#counts.unrouted++;
  }

  countRouted(before: unknown, after: unknown): void {
    this.#counts.routed++;
    this.#counts.tokensBefore += estimateTokens(JSON.stringify(before));
    this.#counts.tokensAfter += estimateTokens(JSON.stringify(after));
  }

  countCalls(called: string[], offered: string[]): void {
    this.#counts.calls += called.length;
    this.#counts.callsOffered += called.filter((name) => offered.includes(name)).length;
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
