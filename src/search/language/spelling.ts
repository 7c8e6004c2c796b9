/** The languages whose spelling is known apart. All the rest are taken together, last. */
export const LANGUAGES = [
  'en',
  'es',
  'de',
  'fr',
  'pt',
  'it',
  'nl',
  'pl',
  'tr',
  'id',
  'vi',
  'sv',
  'cs',
  'other',
];
/** A run of letters has a weight for each language, from its slot on. Runs overlap, to keep the table small. */
const SLOTS = 1 << 17;
export const SPELLING_SIZE = SLOTS + LANGUAGES.length;
/** The steps of a stored weight to one unit of log odds. */
export const SPELLING_SCALE = 32;
const LONGEST_RUN = 5;
const LONGEST_WORD = 24;

/** The slots of a word's runs of letters, its two ends counting as letters. */
export function runsOf(word: string): number[] {
  const padded = ` ${word.slice(0, LONGEST_WORD)} `;
  const slots: number[] = [];
  for (let start = 0; start < padded.length - 1; start++) {
    let hash = 0x811c9dc5;
    for (let at = start; at < Math.min(padded.length, start + LONGEST_RUN); at++) {
      hash = Math.imul(hash ^ padded.charCodeAt(at), 0x9e3779b1);
      hash ^= hash >>> 15;
      slots.push(hash & (SLOTS - 1));
    }
  }
  return slots;
}

/** How well each language fits a word's runs of letters. */
export function fitsOf(slots: readonly number[], weights: ArrayLike<number>): number[] {
  return LANGUAGES.map((_, language) => {
    let sum = 0;
    for (const slot of slots) sum += weights[slot + language];
    return sum / SPELLING_SCALE;
  });
}
