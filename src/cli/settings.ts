import { type Command, InvalidArgumentError } from 'commander';
import { type Agent, type AgentOptions, createAgent, defaultSkills } from '../application.js';
import { remark } from './output.js';
import { showProgress } from './progress.js';

/** The options that every command takes. */
export interface Flags {
  skills?: string[];
  index: string;
  data?: string;
  model?: string;
  multilingualModel?: string;
  embeddingUrl?: string;
  json?: boolean;
}

export const repeatable = (value: string, earlier: string[] = []) => [...earlier, value];

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

export function addCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option(
      '--skills <path>',
      'a folder or file of skills; repeatable (default: ./skills, or else the bundled)',
      repeatable,
    )
    .option('--index <dir>', 'where the index is kept', 'index')
    .option('--data <dir>', 'where the database is kept (default: ".skill-router")')
    .option('--model <name>', 'the embedding model: a hub name or a folder')
    .option('--multilingual-model <name>', 'the model for all but English (default: --model, if given)')
    .option('--embedding-url <url>', 'an OpenAI-compatible server that serves --model')
    .option('--json', 'print the result as JSON');
}

export function agentOptions(flags: Flags): AgentOptions {
  const { skills = [defaultSkills()], model, embeddingUrl: baseURL } = flags;
  if (!flags.skills)
    remark(skills[0] === 'skills' ? 'Using the skills in ./skills' : 'Using the bundled skills');
  if (baseURL && !model)
    throw new InvalidArgumentError('--embedding-url needs --model: the name that it serves.');
  return {
    skills,
    indexDir: flags.index,
    dataDir: flags.data,
    model: baseURL && model ? { baseURL, model, apiKey: process.env.SKILL_ROUTER_EMBEDDING_KEY } : model,
    multilingualModel: flags.multilingualModel,
    onProgress: showProgress,
    onWarning: remark,
  };
}

export async function withAgent(flags: Flags, use: (agent: Agent) => Promise<void>, extra?: AgentOptions) {
  const agent = await createAgent({ ...agentOptions(flags), ...extra });
  try {
    await use(agent);
  } finally {
    await agent.close();
  }
}
