import type { Command } from 'commander';
import type { CallResult } from '../dispatch/call-result.js';
import { print, remark } from './output.js';
import {
  addCommand,
  type Flags,
  type RunFlags,
  requestOptions,
  withAgent,
  withRunOptions,
} from './settings.js';

/** Typing the command is the approval. */
export const TYPED = { approve: () => true };

export function addCall(program: Command): void {
  withRunOptions(
    addCommand(program, 'call <skill> [arguments]', 'Run one skill, with its arguments as JSON'),
  ).action((name: string, args: string | undefined, flags: Flags & RunFlags) =>
    withAgent(
      flags,
      async (agent) => {
        const result = await agent.dispatch({ name, arguments: args, ...requestOptions(flags) });
        print(flags, result, describeCall);
        if (result.ref && !flags.json) remark(`[ref ${result.ref}]`);
        if (result.status === 'error') process.exitCode = 1;
      },
      TYPED,
    ),
  );
}

function describeCall({ summary, error, degraded }: CallResult): string {
  if (!error) return degraded ? `${summary}\n(${degraded})` : summary;
  return `${error.code}: ${error.message}\n${error.available ? `Nearest: ${error.available.join(', ')}` : error.hint}`;
}
