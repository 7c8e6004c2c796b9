import type { Redactor } from '../common/redact.js';
import { bothEnds, ellipsis } from '../common/text.js';
import type { RouteResult } from '../routing/contract.js';
import type { TraceStore } from '../store/traces.js';
import type { RoutingEvent, TraceEntry } from './contract.js';

export type Trace = (entry: TraceEntry) => void;

/** An agent's every step is traced with its request, which may be a long paste. */
export const TRACED_TEXT_LENGTH = 4000;

export function routeEvent(
  query: string,
  route: Omit<RouteResult, 'tools'>,
  offered?: string[],
): RoutingEvent {
  const { candidates, confidence, noMatch, degraded } = route;
  return {
    type: 'route',
    query: bothEnds(query, TRACED_TEXT_LENGTH),
    candidates: candidates.map(({ name, score }) => ({ name, score })),
    confidence,
    noMatch,
    degraded,
    offered,
  };
}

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
