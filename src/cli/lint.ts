import { type Command, InvalidArgumentError } from 'commander';
import { partsOf } from '../application/parts.js';
import { didYouMean } from '../common/text.js';
import type { Finding } from '../quality/contract.js';
import { missingLanguages } from '../quality/expand/needs.js';
import { RULES } from '../quality/lint/rules.js';
import { firstFew, print, remark } from './output.js';
import { addCommand, type Flags, repeatable, withAgent } from './settings.js';

type LintFlags = Flags & { all?: boolean; skill?: string[]; ignore?: string[] };

/** Up to this many findings, all are shown. */
const FEW = 30;
const SHOWN_PER_RULE = 3;

/** It is no finding: acting on it costs money, so it must not fail a build. */
const suggestion = (count: number) =>
  `Suggestion: ${count} ${count === 1 ? 'skill has' : 'skills have'} few examples or none. "skill-router reindex --expand" has your LLM write them. ` +
  'Add --dry-run to see first what that would take.';

function knownRules(rule: string, earlier?: string[]): string[] {
  if (RULES.includes(rule)) return repeatable(rule, earlier);
  throw new InvalidArgumentError(
    `There is no such rule.${didYouMean(rule, RULES) || ` Use one of ${RULES.join(', ')}.`}`,
  );
}

export function addLint(program: Command): void {
  addCommand(program, 'lint', 'Find what makes skills hard to route to; exit 1 if there is any')
    .option('--all', 'show every finding, not the first few of each kind')
    .option('--skill <name>', 'only this skill’s findings; repeatable', repeatable)
    .option('--ignore <rule>', 'leave out this rule; repeatable', knownRules)
    .action(({ skill: names, ...flags }: LintFlags) =>
      withAgent(flags, async (agent) => {
        const { catalog } = partsOf(agent).router;
        const isLeftOut = (name: string) => catalog.faults.some(({ skill }) => skill === name);
        const wanted = names?.map((name) => (isLeftOut(name) ? name : catalog.get(name).name));
        const findings = (await agent.lint()).filter(
          ({ skill, rule }) => (wanted?.includes(skill) ?? true) && !flags.ignore?.includes(rule),
        );
        print(flags, { findings }, () => describe(findings, flags.all || findings.length <= FEW));
        const lacking = catalog.skills.filter(
          (skill) =>
            (wanted?.includes(skill.name) ?? true) &&
            missingLanguages(skill, partsOf(agent).router.indexer.expansions).length > 0,
        );
        if (lacking.length > 0) remark(suggestion(lacking.length));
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
  const count = `${findings.length} findings in ${new Set(findings.flatMap(({ skill }) => skill || [])).size} skills.`;
  return [...sections, showsAll ? count : `${count} See more with --all or --skill NAME.`].join('\n\n');
}
