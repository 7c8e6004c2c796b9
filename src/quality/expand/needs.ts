import type { Skill } from '../../catalog/skill.js';
import { type Expansions, lineMark } from '../../search/expansions.js';
import { guessLanguage, UNKNOWN_LANGUAGE } from './languages.js';

/** Fewer than this do not show the ways in which a skill is asked for. */
const ENOUGH_EXAMPLES = 4;

/** Those of `languages` that a skill lacks examples in. With none named, examples in any language will do. */
export function missingLanguages(
  skill: Skill,
  expansions: Expansions,
  { languages = [], caller }: { languages?: readonly string[]; caller?: string } = {},
): string[] {
  const entries = expansions.entriesOf(skill, caller);
  // A language that has been written is not asked for again, however many of its lines were deleted since.
  const written = entries.flatMap((entry) => Object.keys(entry.written ?? {}));
  const marks = entries
    .flatMap((entry) => Object.values(entry.written ?? {}))
    .join(' ')
    .split(/\s+/);
  // Only the language of people's lines has to be guessed.
  const byHand = expansions.of(skill, caller).filter((example) => !marks.includes(lineMark(example)));
  const examples = [...(skill.examples ?? []), ...byHand];
  if (languages.length === 0)
    return written.length > 0 || examples.length >= ENOUGH_EXAMPLES ? [] : [UNKNOWN_LANGUAGE];
  const guessed = examples.map(guessLanguage);
  return languages.filter(
    (language) =>
      !written.includes(language) && guessed.filter((guess) => guess === language).length < ENOUGH_EXAMPLES,
  );
}
