import type { Command } from 'commander';
import type { CallResult } from '../dispatch/contract.js';
import { print } from './output.js';
import { addCommand, type Flags, withAgent } from './settings.js';

export function addCall(program: Command): void {
  addCommand(program, 'call <skill> [arguments]', 'Run one skill, with its arguments as JSON').action(
    (name: string, args: string | undefined, flags: Flags) =>
      withAgent(flags, async (agent) => {
        const result = await agent.dispatch({ name, arguments: args, sessionId: 'local' });
        print(flags, result, describeCall);
        if (result.status === 'error') process.exitCode = 1;
      }),
  );
}

export function describeCall({ summary, error }: CallResult): string {
  return error ? `${error.code}: ${error.message}\n${error.hint}` : summary;
}
