import { didYouMean } from '../common/text.js';
import type { SourcedSkill } from './definition.js';
import { toolName } from './tool-name.js';

/** A test for any of these names, in which `*` stands for any text and `?` for one character. */
export function globMatcher(globs: readonly string[]): (name: string) => boolean {
  if (globs.length === 0) return () => false;
  const source = (glob: string) =>
    glob.replace(/\*+|\?|[^*?]+/g, (part) =>
      part[0] === '*' ? '.*' : part === '?' ? '.' : RegExp.escape(part),
    );
  const pattern = new RegExp(`^(?:${globs.map(source).join('|')})$`, 's');
  return (name) => pattern.test(name);
}

/** Marks the skills that the `always` option names. */
export function withAlways(
  entries: readonly SourcedSkill[],
  always: readonly string[],
): readonly SourcedSkill[] {
  if (always.length === 0) return entries;
  const isAlways = globMatcher(always);
  return entries.map((entry) =>
    [entry.skill.name, toolName(entry.skill.name)].some(isAlways)
      ? { ...entry, skill: { ...entry.skill, always: true } }
      : entry,
  );
}

/** A name may be that of a tool that comes with a request, so only a likely slip is reported. */
export function mistypedAlways(entries: readonly SourcedSkill[], always: readonly string[]): string[] {
  const names = always.length > 0 ? entries.map(({ skill }) => skill.name) : [];
  return always.flatMap((glob) => {
    const advice = names.some(globMatcher([glob])) ? '' : didYouMean(glob, names);
    return advice ? `always: no skill is named "${glob}".${advice}` : [];
  });
}
