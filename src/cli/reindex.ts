import type { Command } from 'commander';
import { SkillRouterError } from '../common/errors.js';
import type { IndexReport } from '../routing/indexer.js';
import { announceReindex } from '../search/manifest.js';
import { print } from './output.js';
import { addCommand, type Flags, withAgent } from './settings.js';

const NAMES_SHOWN = 10;

export function addReindex(program: Command): void {
  addCommand(program, 'reindex', 'Embed what changed, and have running servers take it up').action(
    (flags: Flags) =>
      withAgent(
        flags,
        async (agent) => {
          const { report } = agent.router.indexer;
          if (report.faults.length > 0)
            throw new SkillRouterError('model_unavailable', report.faults.join('\n'));
          await announceReindex(flags.index);
          print(flags, report, describe);
        },
        { onWarning: undefined },
      ),
  );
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
