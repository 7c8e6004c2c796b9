export interface Word {
  /** In lower case, without accents. */
  plain: string;
  isLatin: boolean;
  hasAccent: boolean;
  isCapitalised: boolean;
  isAllCapitals: boolean;
  opensSentence: boolean;
}

/** This many words settle it. */
const MOST_WORDS = 24;
const QUOTED =
  /```.*?(?:```|$)|`[^`]*`|"[^"]*"|[“„][^“”]*[“”]|«[^»]*»|「[^」]*」|(?<![\p{L}\d])['‘].*?['’](?![\p{L}\d])|\{[^{}]*\}/gsu;
/** A run in another script, or of anything else up to a space. */
const CHUNK = /((?:[^\P{L}\p{sc=Latin}]\p{M}*)+)|[\p{sc=Latin}\p{M}!-~’]+/gu;
/** Identifiers, numbers, paths, addresses and flags. */
const CODE = /[\d_/\\=@#$<>|~^]|^[-.]\w|\w[.:([]+\w|[a-z][A-Z]/;
const LATIN_WORD = /\p{sc=Latin}+(?:['’]\p{sc=Latin}{1,2}(?!\p{sc=Latin}))?/gu;
/** Scripts without spaces are cut into pieces about as long as their words. */
const OTHER_WORD =
  /[\p{sc=Han}\p{sc=Hiragana}]{1,2}|[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]{1,5}|[^\p{sc=Han}\p{sc=Hiragana}]+/gu;
const NOT_ASCII = /[^ -~’]/;

export const withoutAccents = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '');

/** The first words that are the writer's own: not code, and not quoted unless nothing else is there. */
export function wordsOf(text: string): Word[] {
  const composed = text.normalize();
  const own = split(composed.replace(QUOTED, ' '));
  return own.length > 0 ? own : split(composed);
}

function split(text: string): Word[] {
  const words: Word[] = [];
  // Capitals say nothing when there is nothing else.
  const cased = /[a-z]/.test(text) ? text : text.toLowerCase();
  let opensSentence = true;
  for (const [chunk, other] of cased.matchAll(CHUNK)) {
    if (words.length >= MOST_WORDS) break;
    const found = other
      ? (other.match(OTHER_WORD) ?? [])
      : CODE.test(chunk)
        ? []
        : (chunk.match(LATIN_WORD) ?? []);
    for (const written of found) {
      const lower = written.toLowerCase();
      const hasAccent = !other && NOT_ASCII.test(lower);
      const isAllCapitals = written !== lower && written.length > 1 && written === written.toUpperCase();
      words.push({
        plain: (hasAccent ? withoutAccents(lower) : lower).replace('’', "'"),
        isLatin: !other,
        hasAccent,
        isCapitalised: written !== lower && !isAllCapitals,
        isAllCapitals,
        opensSentence,
      });
      opensSentence = false;
    }
    opensSentence = '.?!'.includes(chunk[chunk.length - 1]);
  }
  return words.slice(0, MOST_WORDS);
}
