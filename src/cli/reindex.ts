import { type Command, InvalidArgumentError } from 'commander';
import type { Agent } from '../application/agent.js';
import { partsOf } from '../application/parts.js';
import { SkillRouterError } from '../common/errors.js';
import type { IndexReport } from '../routing/router.js';
import { copyToIndex } from '../search/expansions.js';
import { announceReindex } from '../search/manifest.js';
import { describeCost, type ExpandFlags, type ExpandReport, expandExamples, remarkStale } from './expand.js';
import { print, someOf } from './output.js';
import { addCommand, repeatable, withAgent } from './settings.js';

type ReindexFlags = ExpandFlags & { expand?: boolean };

const NEED_EXPAND = { languages: '--languages', refresh: '--refresh', dryRun: '--dry-run' };

export function addReindex(program: Command): void {
  addCommand(program, 'reindex', 'Embed what changed, and have running servers take it up')
    .option('--expand', 'first have the LLM write examples for skills that have few or none')
    .option(
      '--languages <codes>',
      'with --expand: such as en,zh,es (default: that of each description)',
      repeatable,
    )
    .option('--refresh [skills...]', 'with --expand: write again for the stale skills, or for those named')
    .option('--dry-run', 'with --expand: say what it would take, and ask the LLM nothing')
    .action((given: ReindexFlags, command: Command) => {
      const isTyped = (key: string) => command.getOptionValueSource(key) === 'cli';
      for (const [key, flag] of Object.entries(NEED_EXPAND))
        if (isTyped(key) && !given.expand) throw new InvalidArgumentError(`${flag} needs --expand.`);
      // In the config file, `dryRun` is about running skills.
      const flags = { ...given, dryRun: isTyped('dryRun') };
      return withAgent(flags, (agent) => (flags.dryRun ? preview : reindex)(agent, flags), {
        onWarning: undefined,
      });
    });
}

async function preview(agent: Agent, flags: ReindexFlags): Promise<void> {
  const describePlan = (plan: ExpandReport) =>
    plan.requests === 0
      ? 'There are no examples to write.'
      : `Would ask the LLM about ${describeCost(plan)}: ${someOf(plan.skills)}`;
  print(flags, { expand: await expandExamples(agent, flags) }, ({ expand }) => describePlan(expand));
}

async function reindex(agent: Agent, flags: ReindexFlags): Promise<void> {
  const { indexer, catalog } = partsOf(agent).router;
  let { report } = indexer;
  let expand: ExpandReport | undefined;
  if (flags.expand) {
    expand = await expandExamples(agent, flags);
    const { embedded, faults } = await indexer.reload();
    report = { ...report, embedded: report.embedded + embedded, faults };
  } else {
    const stale = catalog.skills.filter((skill) => indexer.expansions.staleLanguages(skill).length > 0);
    remarkStale(stale.map(({ name }) => name));
  }
  if (report.faults.length > 0) throw new SkillRouterError('model_unavailable', report.faults.join('\n'));
  await copyToIndex(flags.examplesFile, flags.index);
  await announceReindex(flags.index);
  // Only now, so that what was written before the failure is in use.
  if (expand?.failure) throw expand.failure;
  print(flags, { ...report, expand }, describe);
}

function describe({ skills, embedded, added = [], changed = [], removed = [] }: IndexReport): string {
  const groups = Object.entries({ added, changed, removed });
  const counts = groups.map(([what, names]) => `${names.length} ${what}`).join(', ');
  const details = groups
    .filter(([, names]) => names.length > 0)
    .map(([what, names]) => `  ${what}: ${someOf(names)}`);
  return [`Indexed ${skills} skills: ${counts}. Embedded ${embedded} texts.`, ...details].join('\n');
}
