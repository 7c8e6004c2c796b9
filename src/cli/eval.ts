import { writeFile } from 'node:fs/promises';
import { type Command, InvalidArgumentError } from 'commander';
import type { Agent } from '../application/agent.js';
import { partsOf } from '../application/parts.js';
import { readSettingsFile } from '../common/data-file.js';
import { SkillRouterError } from '../common/errors.js';
import { replaceFile } from '../common/files.js';
import { ellipsis } from '../common/text.js';
import { type Case, readCases } from '../quality/cases.js';
import { type Drift, findDrift } from '../quality/drift.js';
import { answerCases } from '../quality/evaluate.js';
import { baselineOf, baselineShape, type Report, reportOn } from '../quality/report.js';
import { firstFew, print, remark } from './output.js';
import { addCommand, type Flags, wholeNumber, withAgent } from './settings.js';

type EvalFlags = Flags & { baseline?: string; save?: string; minRecall?: number; repeat?: number };

const SHOWN = 15;

function share(value: string): number {
  const number = Number(value.replace(/%$/, '') || Number.NaN);
  if (!(number >= 0 && number <= 100))
    throw new InvalidArgumentError('It must be a share, such as 0.9 or 90%.');
  return number > 1 || value.endsWith('%') ? number / 100 : number;
}

export function addEval(program: Command): void {
  addCommand(program, 'eval <cases>', 'Score routing on labelled requests, in JSON Lines or CSV')
    .option('--save <file>', 'save this run as a baseline')
    .option('--baseline <file>', 'show what was fixed and broken since that run')
    .option('--min-recall <share>', 'exit 1 if the shortlists hold less of the needed skills', share)
    .option(
      '--repeat <times>',
      'also ask the LLM each request this often, as a dry run, and list those whose skill drifts',
      wholeNumber,
    )
    .action((file: string, flags: EvalFlags) => withAgent(flags, (agent) => evaluate(agent, file, flags)));

  addCommand(program, 'misroutes', 'List requests that needed the fallback or a correction')
    .option('--export', 'print them as JSON Lines, for eval')
    .action((flags: Flags & { export?: boolean }) =>
      withAgent(flags, async (agent) => {
        const misroutes = await agent.misroutes();
        const lines = misroutes.map((one) =>
          flags.export
            ? JSON.stringify(one)
            : `${one.source.padEnd(8)}  ${one.expected}  ${quote(one.query)}`,
        );
        print(flags, { misroutes }, () => lines.join('\n') || (flags.export ? '' : 'There are none.'));
      }),
    );
}

async function evaluate(agent: Agent, file: string, flags: EvalFlags): Promise<void> {
  if (flags.repeat) partsOf(agent).llm.checkConfigured();
  const cases = await readCases(file, partsOf(agent).router.catalog);
  const baseline = flags.baseline ? (await readSettingsFile(flags.baseline, baselineShape)).value : undefined;
  const answers = await answerCases(partsOf(agent).router, cases);
  const degraded = answers.find((answer) => answer.degraded)?.degraded;
  if (degraded) throw new SkillRouterError('model_unavailable', `The scores would mislead. ${degraded}`);

  const callsFor = async ({ query, history }: Case) =>
    (await agent.chat({ message: query, history, dryRun: true })).calls;
  const drift = flags.repeat ? await findDrift(cases, flags.repeat, callsFor) : undefined;
  const report = { ...reportOn(partsOf(agent).router, answers, baseline), drift };
  print(flags, report, describe);
  if (flags.save)
    await replaceFile(flags.save, (temporary) =>
      writeFile(temporary, `${JSON.stringify(baselineOf(answers), null, 2)}\n`),
    );
  if (report.recall < (flags.minRecall ?? 0)) {
    remark(`Recall is below ${percent(flags.minRecall ?? 0)}.`);
    process.exitCode = 1;
  }
}

const percent = (value: number) => `${(100 * value).toFixed(1)}%`;
const quote = (query: string) => JSON.stringify(ellipsis(query, 100));

function describe(report: Report & { drift?: Drift[] }): string {
  const section = (title: string, lines?: string[]) =>
    lines
      ? [
          `\n${title} (${lines.length})`,
          ...firstFew(
            lines.map((line) => `  ${line}`),
            SHOWN,
          ),
        ]
      : [];
  const counts = (chosen: Drift['chosen']) =>
    Object.entries(chosen)
      .map(([skill, count]) => `${skill} ×${count}`)
      .join(', ');
  return [
    `${report.cases} cases. Recall ${percent(report.recall)}, in lists of ${report.size.toFixed(1)} on average.`,
    `At 1, 5 and 10: ${[report.recallAt1, report.recallAt5, report.recallAt10].map(percent).join(', ')}.`,
    ...section(
      'Misses',
      report.misses.map(
        ({ query, expected, offered }) =>
          `${quote(query)}\n    wanted ${expected.join(', ') || 'no match'}; got ${offered.join(', ')}`,
      ),
    ),
    ...section(
      'Mistaken for another',
      report.confusions.map(({ expected, got, count }) => `${expected} → ${got} ×${count}`),
    ),
    ...section('Fixed', report.fixed?.map(quote)),
    ...section('Broken', report.broken?.map(quote)),
    ...section(
      'Drifting',
      report.drift?.map(({ query, chosen }) => `${quote(query)}: ${counts(chosen)}`),
    ),
  ].join('\n');
}
