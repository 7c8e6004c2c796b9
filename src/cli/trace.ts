import type { Command } from 'commander';
import { ellipsis } from '../common/text.js';
import type { ReplayResult, TraceEvent } from '../trace/contract.js';
import { timelineOf } from '../trace/timeline.js';
import { print } from './output.js';
import { addCommand, type Flags, withAgent } from './settings.js';

export function addTrace(program: Command): void {
  const asCaller = (command: Command) =>
    command.option('--caller <name>', 'the API key whose request it was', 'local');
  asCaller(
    addCommand(program, 'trace [requestId]', 'Show what happened in a request, or list the latest'),
  ).action((requestId: string | undefined, flags: Flags & { caller: string }) =>
    withAgent(flags, async (agent) => {
      const caller = { name: flags.caller };
      if (requestId) return print(flags, await agent.trace(requestId, caller), describeTrace);
      const traces = await agent.traces(caller);
      const lines = traces.map(
        ({ at, requestId: id, opening }) => `${new Date(at).toISOString()}  ${id}  ${opening}`,
      );
      print(flags, { traces }, () => lines.join('\n') || 'There are no traces.');
    }),
  );
  asCaller(
    addCommand(
      program,
      'replay <requestId>',
      'Run a request again on today’s skills, with no side effects; exit 1 if it differs',
    ),
  ).action((requestId: string, flags: Flags & { caller: string }) =>
    withAgent(flags, async (agent) => {
      const result = await agent.replay(requestId, { name: flags.caller });
      print(flags, result, describeReplay);
      if (result.differences.length > 0) process.exitCode = 1;
    }),
  );
}

function describeTrace({ events }: { events: TraceEvent[] }): string {
  return timelineOf(events)
    .map(
      ({ ms, type, lines }) =>
        `${String(ms).padStart(6)} ms  ${type.padEnd(8)}  ${lines.join(`\n${' '.repeat(21)}`)}`,
    )
    .join('\n');
}

function describeReplay({ differences }: ReplayResult): string {
  const show = (value: unknown) => ellipsis(JSON.stringify(value) ?? 'nothing', 300);
  const entries = differences.map(
    ({ where, field, recorded, now }) => `${where}, ${field}:\n  was ${show(recorded)}\n  now ${show(now)}`,
  );
  return entries.join('\n') || 'No differences.';
}
