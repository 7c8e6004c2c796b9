import type { Command } from 'commander';
import type { Finding } from '../quality/lint/lint.js';
import { firstFew, print } from './output.js';
import { addCommand, type Flags, repeatable, withAgent } from './settings.js';

type LintFlags = Flags & { all?: boolean; skill?: string[]; ignore?: string[] };

/** Up to this many findings, all are shown. */
const FEW = 30;
const SHOWN_PER_RULE = 3;

export function addLint(program: Command): void {
  addCommand(program, 'lint', 'Find what makes skills hard to route to; exit 1 if there is any')
    .option('--all', 'show every finding, not the first few of each kind')
    .option('--skill <name>', 'only this skill’s findings; repeatable', repeatable)
    .option('--ignore <rule>', 'leave out this rule; repeatable', repeatable)
    .action((flags: LintFlags) =>
      withAgent(flags, async (agent) => {
        const wanted = flags.skill?.map((name) => agent.router.catalog.get(name).name);
        const findings = (await agent.lint()).filter(
          ({ skill, rule }) => (wanted?.includes(skill) ?? true) && !flags.ignore?.includes(rule),
        );
        print(flags, { findings }, () => describe(findings, flags.all || findings.length <= FEW));
        if (findings.length > 0) process.exitCode = 1;
      }),
    );
}

function describe(findings: Finding[], showsAll: boolean): string {
  if (findings.length === 0) return 'No findings.';
  const sections = [...new Set(findings.map(({ rule }) => rule))].map((rule) => {
    const lines = findings
      .filter((finding) => finding.rule === rule)
      .map(({ place, skill, message, mend }) => `  ${place}  ${skill}\n    ${message} ${mend}`);
    return [`${rule} (${lines.length})`, ...firstFew(lines, showsAll ? lines.length : SHOWN_PER_RULE)].join(
      '\n',
    );
  });
  const count = `${findings.length} findings in ${new Set(findings.map(({ skill }) => skill)).size} skills.`;
  return [...sections, showsAll ? count : `${count} See more with --all or --skill NAME.`].join('\n\n');
}
