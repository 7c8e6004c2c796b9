import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { SkillRouterError } from '../common/errors.js';
import { version } from '../common/package.js';
import { addCall } from './call.js';
import { addChat } from './chat.js';
import { addEval } from './eval.js';
import { addInit } from './init.js';
import { addLint } from './lint.js';
import { addMcp } from './mcp.js';
import { remark } from './output.js';
import { addReindex } from './reindex.js';
import { addRoute } from './route.js';
import { addServe } from './serve.js';
import { addTeach } from './teach.js';
import { addTrace } from './trace.js';
import { addWorkflow } from './workflow.js';

const EXIT_FAILED = 1;
const EXIT_MISUSED = 2;

export async function runCommand(args: string[]): Promise<void> {
  const program = new Command('skill-router')
    .description('Hands an LLM the few skills that a request needs, then validates and runs what it calls.')
    .version(version)
    .addHelpText(
      'afterAll',
      '\nExit codes: 0 for success, 1 for a failure or a finding, 2 for a mistyped command line.',
    )
    .exitOverride();
  for (const add of [
    addServe,
    addMcp,
    addRoute,
    addCall,
    addChat,
    addWorkflow,
    addReindex,
    addInit,
    addLint,
    addEval,
    addTeach,
    addTrace,
  ])
    add(program);

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    // A system error, such as a folder that cannot be written, says all that there is to say.
    const isSystemError = error instanceof Error && 'syscall' in error;
    if (error instanceof SkillRouterError || error instanceof InvalidArgumentError || isSystemError) {
      const { code, message, requestId, sessionId, calls } = error as SkillRouterError;
      if (args.includes('--json'))
        console.log(JSON.stringify({ error: { code, message, requestId, sessionId, calls } }));
      remark(`error: ${message}`);
    } else if (!(error instanceof CommanderError)) {
      throw error;
    }
    process.exitCode = error instanceof CommanderError ? error.exitCode && EXIT_MISUSED : EXIT_FAILED;
  }
}
