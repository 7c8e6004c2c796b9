import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Agent } from '../application/agent.js';
import { type AgentOptions, defaultSkills } from '../application/options.js';
import { partsOf } from '../application/parts.js';
import { createAgent } from '../application/wiring.js';
import type { LlmOptions } from '../chat/contract.js';
import { createLog, LOG_LEVELS } from '../common/log.js';
import { Redactor } from '../common/redact.js';
import type { RequestOptions } from '../dispatch/contract.js';
import { PROVIDER_NAMES } from '../providers/index.js';
import { EXAMPLES_FILE } from '../search/expansions.js';
import { applyConfig, CONFIG_FILE } from './config.js';
import { remark } from './output.js';
import { showProgress } from './progress.js';
import { logStrayErrors } from './stray-errors.js';

/** The options that every command takes, from its command line or the config file. */
export interface Flags extends Omit<AgentOptions, 'model'> {
  index: string;
  examplesFile: string;
  data?: string;
  model?: string;
  embeddingUrl?: string;
  llmApi?: LlmOptions['api'];
  json?: boolean;
}

export interface RunFlags {
  session: string;
  requestId?: string;
}

export function withRunOptions(command: Command): Command {
  return command
    .option('--session <id>', 'whose state and conversation to use', 'local')
    .option('--request-id <id>', 'with the id of an earlier run, no write is repeated')
    .option('--dry-run', 'validate, run nothing, and show each skill’s mock');
}

export const requestOptions = ({ session, requestId }: RunFlags): RequestOptions => ({
  sessionId: session,
  requestId,
});

export const repeatable = (value: string, earlier: string[] = []) => [...earlier, value];

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

export function addCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .hook('preAction', applyConfig)
    .optionsGroup('Common options:')
    .option(
      '--skills <path>',
      'a folder or file of skills; repeatable (default: ./skills, or else the bundled)',
      repeatable,
    )
    .option(
      '--mcp <config>',
      'a Claude, Cursor, VS Code or Codex file of MCP servers; repeatable',
      repeatable,
    )
    .option('--overrides <file>', 'a YAML file that rewrites, adds examples to, or disables skills')
    .option(
      '--always <name>',
      'a skill that is offered on every step; * stands for any text; repeatable',
      repeatable,
    )
    .option(
      '--examples-file <file>',
      'the YAML file that reindex --expand writes, by default beside the config',
      EXAMPLES_FILE,
    )
    .option('--config <file>', `a YAML file of these options (default: ./${CONFIG_FILE}, if it is there)`)
    .option('--index <dir>', 'where the index is kept', 'index')
    .option('--data <dir>', 'where the database is kept (default: ".skill-router")')
    .option('--model <name>', 'the embedding model: a hub name or a folder')
    .option('--multilingual-model <name>', 'the model for all but English (default: --model, if given)')
    .option('--embedding-url <url>', 'an OpenAI-compatible server that serves --model')
    .addOption(
      new Option('--llm-api <name>', 'how to talk to the LLM (default: chat, unless refused)').choices(
        PROVIDER_NAMES,
      ),
    )
    .option('--time-zone <name>', 'the user’s, such as Asia/Shanghai (default: the system’s)')
    .addOption(new Option('--log-level <level>', 'what is logged to standard error').choices(LOG_LEVELS))
    .option('--json', 'print the result as JSON')
    .optionsGroup('Options:');
}

export function agentOptions(flags: Flags): AgentOptions {
  const { skills, mcp, model, embeddingUrl: baseURL } = flags;
  if (!skills && !mcp)
    remark(defaultSkills() === 'skills' ? 'Using the skills in ./skills' : 'Using the bundled skills');
  if (baseURL && !model)
    throw new InvalidArgumentError('--embedding-url needs --model: the name that it serves.');
  return {
    ...flags,
    indexDir: flags.index,
    dataDir: flags.data,
    model: baseURL && model ? { baseURL, model, apiKey: process.env.SKILL_ROUTER_EMBEDDING_KEY } : model,
    llm: { ...flags.llm, api: flags.llmApi ?? flags.llm?.api },
    onProgress: showProgress,
    onWarning: remark,
  };
}

export async function withAgent(flags: Flags, use: (agent: Agent) => Promise<void>, extra?: AgentOptions) {
  let log = createLog(flags.logLevel ?? 'warn', new Redactor());
  logStrayErrors((...entry) => log(...entry));
  const agent = await createAgent({ ...agentOptions(flags), ...extra });
  // Its log knows more secrets to mask.
  log = partsOf(agent).log;
  try {
    await use(agent);
  } finally {
    await agent.close();
  }
}
