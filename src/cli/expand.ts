import type { Agent } from '../application/agent.js';
import { partsOf } from '../application/parts.js';
import { messageOf } from '../common/errors.js';
import { toArray } from '../common/json.js';
import { estimateTokens } from '../common/text.js';
import { ExamplesFile } from '../quality/expand/examples-file.js';
import { type Expanded, expand, namesIn } from '../quality/expand/expand.js';
import { readLanguages } from '../quality/expand/languages.js';
import { moveOldExamples } from '../quality/expand/move-old.js';
import { type Job, planExpansion } from '../quality/expand/plan.js';
import { promptFor } from '../quality/expand/prompt.js';
import { remark, someOf } from './output.js';
import { showProgress } from './progress.js';
import type { Flags } from './settings.js';

/** About what six examples come to, in JSON. */
const TOKENS_PER_ANSWER = 120;

export interface ExpandFlags extends Flags {
  languages?: string | string[];
  refresh?: boolean | string[];
}

export interface ExpandReport extends Partial<Expanded> {
  file: string;
  /** Those to ask about, by their names in the file. */
  skills: string[];
  requests: number;
  /** A rough figure, for the prompts and the replies together. */
  tokens: number;
  stale: string[];
  /** How many skills' examples came from the index folder. */
  moved: number;
}

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

const tokensOf = (job: Job) =>
  estimateTokens(promptFor(job, job.language)) + job.skills.length * TOKENS_PER_ANSWER;

export function describeCost({ skills, requests, tokens }: ExpandReport): string {
  return `${counted(skills.length, 'skill')} in ${counted(requests, 'request')}, of about ${tokens.toLocaleString('en')} tokens in all`;
}

export function remarkStale(names: readonly string[]): void {
  if (names.length === 0) return;
  remark(
    `The examples of ${counted(names.length, 'skill')} are stale, since the description has changed: ${someOf(names)}\n` +
      'They are still used. "reindex --expand --refresh" writes them again.',
  );
}

/** Says what it will take, and then, unless it is a dry run, has the LLM write the examples. */
export async function expandExamples(agent: Agent, flags: ExpandFlags): Promise<ExpandReport> {
  const { examplesFile, index: indexDir, refresh, dryRun } = flags;
  const languages = readLanguages(toArray(flags.languages));
  const { length: moved } = await moveOldExamples(partsOf(agent).router, { examplesFile, indexDir, dryRun });
  if (moved > 0)
    remark(
      `${dryRun ? 'Would move' : 'Moved'} the examples of ${counted(moved, 'skill')} from ${indexDir} to ${examplesFile}.`,
    );
  const proxied = await partsOf(agent)
    .proxiedTools.list()
    .catch((error: unknown) => {
      remark(`The proxy's tools are left out. ${messageOf(error)}`);
      return [];
    });
  const { jobs, stale } = await planExpansion(partsOf(agent).router, { languages, refresh, proxied });
  const tokens = jobs.reduce((sum, job) => sum + tokensOf(job), 0);
  const report = { file: examplesFile, skills: namesIn(jobs), requests: jobs.length, tokens, stale, moved };
  remarkStale(stale);
  if (dryRun) return report;
  if (jobs.length === 0) {
    remark('There are no examples to write.');
    return report;
  }

  partsOf(agent).llm.checkConfigured();
  const file = new ExamplesFile(examplesFile);
  // A file that cannot be written must be found out before any money is spent.
  await file.add([]);
  remark(`Asking the LLM about ${describeCost(report)}.`);
  const ask = async (content: string) =>
    (await partsOf(agent).llm.complete({ messages: [{ role: 'user', content }] })).message.content ?? '';
  const result = await expand(jobs, { file, ask, onProgress: showProgress });
  remark(`Wrote examples for ${counted(result.written.length, 'skill')} to ${examplesFile}.`);
  if (result.unanswered.length > 0)
    remark(
      `Run it again to ask about the ${result.unanswered.length} still missing: ${someOf(result.unanswered)}`,
    );
  return { ...report, ...result };
}
