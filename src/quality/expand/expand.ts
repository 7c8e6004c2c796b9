import { mapConcurrently } from '../../common/concurrency.js';
import type { Progress } from '../../embedding/embedder.js';
import { entryName } from '../../search/expansions.js';
import type { ExamplesFile } from './examples-file.js';
import { guessLanguage, UNKNOWN_LANGUAGE } from './languages.js';
import type { Job } from './plan.js';
import { promptFor } from './prompt.js';
import { answersIn } from './reply.js';

const CONCURRENT_REQUESTS = 4;
/** One request may fail for what is in it. This many in a row will go on failing. */
const MAX_FAILURES_IN_A_ROW = 3;

export interface ExpandOptions {
  file: ExamplesFile;
  ask(prompt: string): Promise<string>;
  onProgress?: (progress: Progress) => void;
}

export interface Expanded {
  /** Names of entries, as are `unanswered`. One may be in both, for different languages. */
  written: string[];
  unanswered: string[];
  /** The first, of the LLM or of saving. */
  failure?: unknown;
}

export const namesIn = (jobs: readonly Job[]) => [
  ...new Set(jobs.flatMap(({ skills, caller }) => skills.map(({ name }) => entryName(name, caller)))),
];

/** Has an LLM write examples. Each reply is saved as it comes, and those under way are waited for after a failure. */
export async function expand(
  jobs: readonly Job[],
  { file, ask, onProgress }: ExpandOptions,
): Promise<Expanded> {
  const [answered, unanswered]: Job[][] = [[], []];
  const total = jobs.reduce((sum, { skills }) => sum + skills.length, 0);
  let failure: unknown;
  let failuresInARow = 0;
  let done = 0;

  async function askOnce(job: Job): Promise<Job['skills']> {
    const answers = answersIn(await ask(promptFor(job, job.language)), job.skills);
    await file.add(
      answers.map(({ skill, examples, language }) => ({
        skill,
        examples,
        caller: job.caller,
        language: job.language,
        writtenIn:
          job.language === UNKNOWN_LANGUAGE ? (language ?? guessLanguage(examples.join(' '))) : undefined,
      })),
    );
    return answers.map(({ skill }) => skill);
  }

  async function work(job: Job): Promise<void> {
    let got: Job['skills'] = [];
    try {
      if (failuresInARow < MAX_FAILURES_IN_A_ROW) {
        got = await askOnce(job);
        failuresInARow = 0;
      }
    } catch (error) {
      failure ??= error;
      failuresInARow++;
    }
    answered.push({ ...job, skills: got });
    const rest = { ...job, skills: job.skills.filter((skill) => !got.includes(skill)) };
    // A reply that gave nothing would most likely do so again, at the same price.
    if (got.length === 0) unanswered.push(rest);
    else if (rest.skills.length > 0) await work({ ...rest, rivals: [...got, ...job.rivals] });
  }

  await mapConcurrently(jobs, CONCURRENT_REQUESTS, async (job) => {
    await work(job);
    done += job.skills.length;
    onProgress?.({ task: 'Writing examples', unit: 'texts', done, total });
  });
  return { written: namesIn(answered), unanswered: namesIn(unanswered), failure };
}
