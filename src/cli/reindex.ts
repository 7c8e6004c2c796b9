import type { Command } from 'commander';
import type { Agent } from '../application/agent.js';
import { SkillRouterError } from '../common/errors.js';
import { expand } from '../quality/expand.js';
import type { IndexReport } from '../routing/indexer.js';
import { announceReindex } from '../search/manifest.js';
import { print, remark } from './output.js';
import { showProgress } from './progress.js';
import { addCommand, type Flags, withAgent } from './settings.js';

const NAMES_SHOWN = 10;

export function addReindex(program: Command): void {
  addCommand(program, 'reindex', 'Embed what changed, and have running servers take it up')
    .option('--expand', 'first have the LLM write examples for skills that have none')
    .action((flags: Flags & { expand?: boolean }) =>
      withAgent(
        flags,
        async (agent) => {
          let { report } = agent.router.indexer;
          if (flags.expand) report = await expandAndIndex(agent, flags.index, report);
          if (report.faults.length > 0)
            throw new SkillRouterError('model_unavailable', report.faults.join('\n'));
          await announceReindex(flags.index);
          print(flags, report, describe);
        },
        { onWarning: undefined },
      ),
    );
}

async function expandAndIndex(agent: Agent, indexDir: string, before: IndexReport): Promise<IndexReport> {
  const { router } = agent;
  const ask = (prompt: string) => agent.ask(prompt);
  const { expanded, unanswered } = await expand(router.catalog.skills, {
    indexDir,
    ask,
    onProgress: showProgress,
  });
  remark(`Wrote examples for ${expanded} skills.`);
  if (unanswered.length > 0) remark(`The LLM gave none for: ${unanswered.join(', ')}`);
  const { embedded, faults } = await router.indexer.update({});
  return { ...before, embedded: before.embedded + embedded, faults };
}

function describe({ skills, embedded, added = [], changed = [], removed = [] }: IndexReport): string {
  const groups = Object.entries({ added, changed, removed });
  const counts = groups.map(([what, names]) => `${names.length} ${what}`).join(', ');
  const details = groups
    .filter(([, names]) => names.length > 0)
    .map(
      ([what, names]) =>
        `  ${what}: ${names.slice(0, NAMES_SHOWN).join(', ')}${names[NAMES_SHOWN] ? ', …' : ''}`,
    );
  return [`Indexed ${skills} skills: ${counts}. Embedded ${embedded} texts.`, ...details].join('\n');
}
