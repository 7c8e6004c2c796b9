import type { JsonObject } from '../common/json.js';

/**
 * An outside request. One that we ran is whole enough to be run again; the last three kinds were only routed.
 * @example
 * const origin: Origin = { kind: 'chat', request: { message: 'Hello.' } };
 */
export interface Origin {
  kind: 'dispatch' | 'calls' | 'chat' | 'workflow' | 'proxy' | 'adapter' | 'mcp';
  request: JsonObject;
}

/**
 * A call that the dispatcher ran or refused.
 * @example
 * const isSlow = ({ durationMs }: CallEvent) => durationMs > 1000;
 */
export interface CallEvent {
  type: 'call';
  step: string;
  skill: string;
  /** As they came, and as they were after repair and translation. */
  raw: unknown;
  arguments?: JsonObject;
  operation: string;
  status: 'ok' | 'error';
  summary: string;
  error?: { code: string; message: string };
  data?: unknown;
  stack?: string;
  durationMs: number;
}

/**
 * What happens to a conversation's tools.
 * @example
 * const foundBy = (event: RoutingEvent) => (event.type === 'search' ? event.found : []);
 */
export type RoutingEvent =
  | {
      type: 'route';
      query: string;
      candidates: { name: string; score: number }[];
      confidence: number;
      noMatch?: boolean;
      degraded?: string;
      /** All that the model was given. */
      offered?: string[];
    }
  /** The model called the fallback. */
  | { type: 'search'; request: string; found: string[] }
  /** The model called another tool. */
  | { type: 'chosen'; skill: string }
  /** That tool was on offer only because of a search. */
  | { type: 'misroute'; query: string; skill: string; history?: object[] };

/**
 * One thing that happened in a request.
 * @example
 * const isCall = (entry: TraceEntry) => entry.type === 'call';
 */
export type TraceEntry =
  | ({ type: 'request' } & Origin)
  | RoutingEvent
  | {
      type: 'llm';
      step: string;
      request: JsonObject;
      response?: unknown;
      reply?: unknown;
      error?: string;
      durationMs: number;
    }
  | CallEvent
  | { type: 'response'; status: string; text?: string };

/**
 * The same, with its time in milliseconds since 1970.
 * @example
 * const events: TraceEvent[] = (await agent.trace('order-17')).events;
 */
export type TraceEvent = TraceEntry & { at: number };

/**
 * Something that a replay did otherwise than the recorded run.
 * @example
 * const describe = ({ where, field, now }: Difference) => `${where}: ${field} is now ${now}`;
 */
export interface Difference {
  /** `route`, or a call's step and skill. */
  where: string;
  field: string;
  recorded: unknown;
  now: unknown;
}

/**
 * What `agent.replay` gives.
 * @example
 * const { differences }: ReplayResult = await agent.replay('order-17');
 */
export interface ReplayResult {
  requestId: string;
  differences: Difference[];
}
