import type { Command } from 'commander';
import type { Agent } from '../application/agent.js';
import type { ChatEvent } from '../chat/contract.js';
import { yaml } from '../common/data-file.js';
import { messageOf } from '../common/errors.js';
import { print, remark, write } from './output.js';
import { Prompter } from './prompter.js';
import {
  addCommand,
  type Flags,
  type RunFlags,
  requestOptions,
  withAgent,
  withRunOptions,
} from './settings.js';

type ChatFlags = Flags & RunFlags & { plan?: boolean; showPlan?: boolean };

export function addChat(program: Command): void {
  withRunOptions(
    addCommand(
      program,
      'chat [message...]',
      'Talk to the LLM, with routed skills: one message, or until end of input',
    ),
  )
    .option('--plan', 'have the model write all the steps first, for the workflow engine to run')
    .option('--show-plan', 'only show those steps')
    .action(async (words: string[], flags: ChatFlags) => {
      const prompter = new Prompter();
      const talk = async (agent: Agent) => {
        if (words.length > 0) return say(agent, words.join(' '), flags);
        for (let line = await prompter.ask('> '); line !== undefined; line = await prompter.ask('> ')) {
          if (line.trim()) await say(agent, line, { ...flags, requestId: undefined }).catch(fail);
        }
      };
      await withAgent(flags, talk, { approve: (proposal) => prompter.approve(proposal) }).finally(() =>
        prompter.close(),
      );
    });
}

function fail(error: unknown): void {
  remark(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}

async function say(agent: Agent, message: string, flags: ChatFlags): Promise<void> {
  let streamed = '';
  const show = (event: ChatEvent) => {
    if (event.type === 'call') return remark(`[${event.result.skill}: ${event.result.error?.code ?? 'ok'}]`);
    streamed += event.text;
    write(event.text);
  };
  const result = await agent.chat(
    { message, plan: flags.showPlan ? 'show' : flags.plan, ...requestOptions(flags) },
    agent.local,
    process.stdout.isTTY && !flags.json ? show : undefined,
  );
  print(flags, result, ({ reply, plan }) =>
    flags.showPlan && plan ? yaml().stringify(plan) : streamed.endsWith(reply) ? '' : reply,
  );
  if (result.finishReason !== 'stop') fail(`The answer was not finished: ${result.finishReason}.`);
  if (!flags.json) remark(`[trace ${result.requestId}]`);
}
