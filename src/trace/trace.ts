import type { JsonObject } from '../common/json.js';
import type { Redactor } from '../common/redact.js';
import { ellipsis } from '../common/text.js';
import type { TraceStore } from '../store/traces.js';

/** An outside request, whole enough to be run again. */
export interface Origin {
  kind: 'dispatch' | 'calls' | 'chat' | 'workflow';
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

export type TraceEntry =
  | ({ type: 'request' } & Origin)
  | {
      type: 'route';
      query: string;
      candidates: { name: string; score: number }[];
      confidence: number;
      degraded?: string;
    }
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
export type Trace = (entry: TraceEntry) => void;

/** Records one run of a request in the store, with its secrets masked. */
export function storedTrace(
  store: TraceStore,
  redactor: Redactor,
  owner: { caller: string; requestId: string },
): Trace {
  const events: string[] = [];
  let opening: string | null = null;
  let createdAt = 0;
  const take = () => {
    const part = { ...owner, opening, createdAt, events: `[${events.splice(0).join()}]` };
    opening = null;
    return part;
  };
  return (entry) => {
    const at = Date.now();
    if (entry.type === 'request') {
      opening = redactor.json(
        `${entry.kind}: ${ellipsis(String(entry.request.message ?? entry.request.name ?? ''), 200)}`,
      );
    }
    if (events.push(redactor.json({ at, ...entry })) > 1) return;
    createdAt = at;
    store.schedule(take);
  };
}
