import { isDeepStrictEqual } from 'node:util';
import type { Difference, TraceEntry } from './contract.js';

/** What is compared of each event, by where it stands. A step that ran twice counts as it last did. */
function factsOf(events: readonly TraceEntry[]): Map<string, Record<string, unknown>> {
  return new Map(
    events.flatMap((event): [string, Record<string, unknown>][] => {
      if (event.type === 'route')
        return [['route', { candidates: event.candidates.map(({ name }) => name) }]];
      if (event.type !== 'call') return [];
      // A write is not run again, so it has no result to compare.
      const result = event.operation === 'write' && !event.error ? undefined : event.summary;
      return [
        [
          `${event.step} ${event.skill}`.trim(),
          { status: event.error?.code ?? 'ok', arguments: event.arguments, result },
        ],
      ];
    }),
  );
}

export function differences(recorded: readonly TraceEntry[], now: readonly TraceEntry[]): Difference[] {
  const [before, after] = [factsOf(recorded), factsOf(now)];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((where) => {
    const [old = {}, current = {}] = [before.get(where), after.get(where)];
    return Object.keys({ ...old, ...current })
      .filter((field) => !isDeepStrictEqual(old[field], current[field]))
      .map((field) => ({ where, field, recorded: old[field], now: current[field] }));
  });
}
