/**
 * Settings of the proxy at `/v1`.
 * @example
 * const options: ProxyOptions = { upstream: 'https://api.openai.com/v1', shadow: true };
 */
export interface ProxyOptions {
  /** The base URL that `/v1` stands for, in every protocol. @default OPENAI_BASE_URL, or else the provider's own */
  upstream?: string;
  /** The same for Anthropic's protocol alone. */
  anthropicUpstream?: string;
  /** `false` always makes the list grow, for a server that ignores deferred tools under a Claude model's name. */
  deferLoading?: boolean;
  /** Change nothing, and count what routing would have done. */
  shadow?: boolean;
  /** A list of this many tools or fewer passes whole. @default the agent's `minTools` */
  minTools?: number;
}
