import { ellipsis } from '../common/text.js';
import type { TraceEvent } from './contract.js';

export interface TimelineEntry {
  /** Since the first event. */
  ms: number;
  type: TraceEvent['type'];
  lines: string[];
}

const brief = (value: unknown) =>
  ellipsis(typeof value === 'string' ? value : (JSON.stringify(value) ?? ''), 300);

function linesOf(event: TraceEvent): (string | false | undefined)[] {
  switch (event.type) {
    case 'request':
      return [`${event.kind} ${brief(event.request)}`];
    case 'route':
      return [
        event.candidates.map(({ name, score }) => `${name} ${score.toFixed(2)}`).join(', '),
        `confidence ${event.confidence.toFixed(2)}`,
        event.offered && `offered ${brief(event.offered.join(', '))}`,
        event.degraded,
      ];
    case 'search':
      return [brief(event.request), `found ${event.found.join(', ') || 'nothing'}`];
    case 'chosen':
      return [event.skill];
    case 'misroute':
      return [`only a search found ${event.skill}`];
    case 'llm':
      return [`${event.durationMs} ms`, brief(event.error ?? event.reply)];
    case 'call':
      return [
        `${event.skill} ${brief(event.raw)}: ${event.error?.code ?? 'ok'} in ${event.durationMs} ms`,
        event.arguments && brief(event.arguments) !== brief(event.raw) && `as ${brief(event.arguments)}`,
        brief(event.error?.message ?? event.summary),
        event.stack,
      ];
    case 'response':
      return [`${event.status} ${brief(event.text ?? '')}`.trim()];
  }
}

/** A trace in words, for the command and the console. */
export function timelineOf(events: readonly TraceEvent[]): TimelineEntry[] {
  return events.map((event) => ({
    ms: event.at - events[0].at,
    type: event.type,
    lines: linesOf(event).flatMap((text) => (text ? text.split('\n') : [])),
  }));
}
