import { stem } from 'porter2';

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could did do
  does doing during each for from further had has have having he her here hers him his how i if in into is it its
  itself just kindly let like me might more most must my myself no nor not of on once only or other our ours own
  please same shall she should so some such than that the their theirs them then there these they this those through
  to too until us very was we were what when where which while who whom why will with would you your yours
  d ll m re s t ve don 的 了 吗 呢 吧 啊 呀 我 你 您 请 帮 是 和 与 及 或 在 把 就 也 都 这 那 些 个 一`.split(
    /\s+/,
  ),
);

const RUNS = /\p{sc=Han}+|[^\P{L}\p{sc=Han}]+|\d+/gu;
const CASE_BOUNDARY = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const HAN = /\p{sc=Han}/u;
const MAX_WORD_LENGTH = 40;
const MAX_CACHED_WORDS = 100_000;

/** Stemming is most of the cost of indexing, and words repeat. */
const termsByWord = new Map<string, readonly string[]>();

/** An identifier as plain words: `getHTTPStatus_v2` becomes `get HTTP Status v2`. */
export function inWords(identifier: string): string {
  return identifier
    .split(/[^\p{L}\p{N}]+/u)
    .flatMap((word) => word.split(CASE_BOUNDARY))
    .join(' ')
    .trim();
}

/** What keyword search matches on: English stems, and Chinese characters alone and in pairs. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const run of text.normalize('NFKC').match(RUNS) ?? []) {
    for (const term of termsByWord.get(run) ?? (HAN.test(run) ? hanTerms(run) : wordTerms(run)))
      terms.push(term);
  }
  return terms;
}

function hanTerms(run: string): string[] {
  const characters = [...run];
  return characters.flatMap((character, at) => [
    ...(STOP_WORDS.has(character) ? [] : [character]),
    ...(at + 1 < characters.length ? [character + characters[at + 1]] : []),
  ]);
}

function wordTerms(word: string): readonly string[] {
  if (word.length > MAX_WORD_LENGTH) return word.split(CASE_BOUNDARY).flatMap(stemOf);
  const pieces = word.split(CASE_BOUNDARY);
  const terms = pieces.flatMap(stemOf);
  if (termsByWord.size >= MAX_CACHED_WORDS) termsByWord.clear();
  termsByWord.set(word, terms);
  return terms;
}

function stemOf(word: string): string[] {
  const lower = word.toLowerCase();
  return STOP_WORDS.has(lower) || lower.length > MAX_WORD_LENGTH ? [] : [stem(lower)];
}

/** The words of `text`, as it spells them, that gave rise to any of `terms`. */
export function wordsBehind(text: string, terms: ReadonlySet<string>): string[] {
  const words = (text.normalize('NFKC').match(RUNS) ?? []).flatMap((run) => {
    const matched = termsOf(run).filter((term) => terms.has(term));
    if (!HAN.test(run)) return matched.length > 0 ? [run] : [];
    return matched.filter((term) => !matched.some((longer) => longer !== term && longer.includes(term)));
  });
  return [...new Set(words)];
}
