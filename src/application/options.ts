import { existsSync } from 'node:fs';
import type { LlmOptions } from '../chat/contract.js';
import type { LogLevel } from '../common/log.js';
import { mistypedOptions } from '../common/mistyped.js';
import { packagePath } from '../common/package.js';
import type { Approve } from '../dispatch/contract.js';
import { INDEX_OPTIONS } from '../routing/create-router.js';
import type { RouterOptions } from '../routing/router.js';

/**
 * What `createAgent` takes.
 * @example
 * const options: AgentOptions = { skills: 'skills', mcp: 'mcp.json', overrides: 'overrides.yaml' };
 */
export interface AgentOptions extends Partial<Omit<RouterOptions, 'examples'>> {
  /** The system prompt of `chat`. The date is added to it when a tool takes one. */
  instructions?: string;
  /** How many times the LLM may be asked for one message. @default 8 */
  maxSteps?: number;
  /** A list of this many tools or fewer passes the proxy and the adapters whole. @default 16 */
  minTools?: number;
  /** Claude Desktop, Cursor or VS Code files, whose servers' tools become skills. */
  mcp?: string | readonly string[];
  /** A YAML file that rewrites, adds examples to, or disables skills. */
  overrides?: string;
  /** Where the SQLite file and the outbox are kept. @default '.skill-router' */
  dataDir?: string;
  /** PostgreSQL, in place of the SQLite file. @default DATABASE_URL */
  databaseUrl?: string;
  llm?: LlmOptions;
  /** Left out, a call to a `confirm` skill answers with an `approvalId`, for `agent.decide`. */
  approve?: Approve;
  /** Those of the caller `local`. Left out, it has all. */
  permissions?: readonly string[];
  /** Make every request a dry run. */
  dryRun?: boolean;
  /** For requests that name none. @default the system's */
  timeZone?: string;
  /** How long traces, stored results and the journal are kept. @default 7 */
  retentionDays?: number;
  /** More values to mask in traces and logs. */
  secrets?: readonly string[];
  /** @default 'warn' */
  logLevel?: LogLevel;
}

const OPTIONS = Object.keys({
  ...INDEX_OPTIONS,
  ...{ skills: true, instructions: true, maxSteps: true, mcp: true, overrides: true, dataDir: true },
  ...{ databaseUrl: true, llm: true, approve: true, permissions: true, dryRun: true, timeZone: true },
  ...{ retentionDays: true, secrets: true, logLevel: true, always: true, minTools: true },
} satisfies Record<keyof AgentOptions, boolean>);
const LLM_OPTIONS: (keyof LlmOptions)[] = [
  'baseURL',
  'apiKey',
  'model',
  'api',
  'parameters',
  'headers',
  'timeoutMs',
];

/** A message for each option that was surely meant to do something, and does nothing. */
export function ignoredOptions(options: AgentOptions): string[] {
  return [
    ...mistypedOptions('createAgent', { ...options, examples: undefined }, OPTIONS),
    ...mistypedOptions('"llm"', options.llm ?? {}, LLM_OPTIONS),
    ...('examples' in options
      ? ['createAgent has no option "examples", so it was ignored. Use "overrides".']
      : []),
  ];
}

export function defaultSkills(): string {
  return existsSync('skills') ? 'skills' : packagePath('skills');
}
