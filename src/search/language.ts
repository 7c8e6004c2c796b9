/** Scripts without spaces take about this many characters to a word. */
const CHARACTERS_PER_WORD = 1.6;
/** A foreign name or two does not make a request foreign. */
const FOREIGN_SHARE = 0.3;
const LATIN_WORD = /\p{sc=Latin}+/gu;
const OTHER_LETTER = /[^\P{L}\p{sc=Latin}]/gu;

/** Goes by script: whatever is mostly in Latin letters counts as English. */
export function isEnglish(text: string): boolean {
  const foreign = (text.match(OTHER_LETTER)?.length ?? 0) / CHARACTERS_PER_WORD;
  return foreign === 0 || foreign < FOREIGN_SHARE * (foreign + (text.match(LATIN_WORD)?.length ?? 0));
}
