import type { Agent } from '../application/agent.js';
import type { Caller } from '../common/caller.js';
import type { RouterOptions } from '../routing/router.js';

/**
 * What the adapters for the AI SDK and LangChain take.
 * @example
 * const options: AdapterOptions = { agent, always: ['run_*'] };
 */
export interface AdapterOptions extends Omit<RouterOptions, 'skills'> {
  /** A list of this many tools or fewer passes whole. @default 16 */
  minTools?: number;
  /** A YAML file that rewrites, adds examples to, or disables tools, by their names. */
  overrides?: string;
  /**
   * Route with this agent's models, lessons, overrides and permissions, and leave traces, misroutes and metrics in it.
   * Of the other options, only `caller`, `always` and `minTools` then apply.
   */
  agent?: Agent;
  /** @default the agent's `local` */
  caller?: Caller;
}

/**
 * Closing an adapter lets go of its models. They stop when no other adapter uses them.
 * @example
 * const middleware: Closable = routeToolsMiddleware();
 * await middleware.close();
 */
export interface Closable {
  close(): Promise<void>;
}
