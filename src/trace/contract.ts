import type { JsonObject } from '../common/json.js';

/** An outside request. One that we ran is whole enough to be run again; the last three kinds were only routed. */
export interface Origin {
  kind: 'dispatch' | 'calls' | 'chat' | 'workflow' | 'proxy' | 'adapter' | 'mcp';
  request: JsonObject;
}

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

/** What happens to a conversation's tools. */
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

/** One thing that happened in a request. */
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

export type TraceEvent = TraceEntry & { at: number };

export interface Difference {
  /** `route`, or a call's step and skill. */
  where: string;
  field: string;
  recorded: unknown;
  now: unknown;
}

/** What `agent.replay` gives. */
export interface ReplayResult {
  requestId: string;
  differences: Difference[];
}
