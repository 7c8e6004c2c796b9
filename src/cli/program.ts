import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { SkillRouterError } from '../common/errors.js';
import { version } from '../common/package.js';
import { addCall } from './call.js';
import { addChat } from './chat.js';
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
    .exitOverride();
  for (const add of [
    addServe,
    addMcp,
    addRoute,
    addCall,
    addChat,
    addWorkflow,
    addReindex,
    addTeach,
    addTrace,
  ])
    add(program);

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof SkillRouterError || error instanceof InvalidArgumentError) {
      const { code, message } = error;
      if (args.includes('--json')) console.log(JSON.stringify({ error: { code, message } }));
      remark(`error: ${message}`);
    } else if (!(error instanceof CommanderError)) {
      throw error;
    }
    process.exitCode = error instanceof CommanderError ? error.exitCode && EXIT_MISUSED : EXIT_FAILED;
  }
}
