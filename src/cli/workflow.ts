import { Argument, type Command } from 'commander';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { parseArguments } from '../dispatch/parse.js';
import type { WorkflowResult } from '../workflow/contract.js';
import { TYPED } from './call.js';
import { print } from './output.js';
import {
  addCommand,
  type Flags,
  type RunFlags,
  requestOptions,
  withAgent,
  withRunOptions,
} from './settings.js';

export function addWorkflow(program: Command): void {
  const workflow = program.command('workflow').description('Run workflows');

  withRunOptions(addCommand(workflow, 'run <name> [input]', 'Run a workflow, with its input as JSON')).action(
    (name: string, input: string | undefined, flags: Flags & RunFlags) =>
      withAgent(
        flags,
        async (agent) => {
          const result = await agent.runWorkflow(name, { input: readInput(input), ...requestOptions(flags) });
          print(flags, result, describe);
          if (result.status !== 'ok') process.exitCode = 1;
        },
        TYPED,
      ),
  );

  addCommand(workflow, 'settle <requestId> <step>', 'Say which way a write went, when its outcome is unknown')
    .addArgument(new Argument('<outcome>').choices(['happened', 'did-not-happen']))
    .action((requestId: string, step: string, outcome: string, flags: Flags) =>
      withAgent(flags, async (agent) => {
        const settled = await agent.settle({ requestId, step, happened: outcome === 'happened' });
        print(flags, settled, () => `Noted. Run it again with --request-id ${requestId} to carry on.`);
      }),
    );
}

function readInput(input?: string) {
  try {
    return parseArguments(input);
  } catch (error) {
    throw new SkillRouterError('invalid_request', messageOf(error));
  }
}

function describe({ status, steps, error, requestId }: WorkflowResult): string {
  const lines = steps.map(
    ({ id, summary, error: failure }) => `${failure ? '✗' : '✓'} ${id}\n${summary.replace(/^/gm, '    ')}`,
  );
  const advice = {
    ok: `Done. Trace: ${requestId}`,
    error: `To carry on from here, run it again with --request-id ${requestId}`,
    waiting: 'It waits for approval.',
    outcome_unknown: `Find out, then run: skill-router workflow settle ${requestId} STEP happened|did-not-happen`,
  };
  return [...lines, error?.message ?? [], advice[status]].flat().join('\n');
}
