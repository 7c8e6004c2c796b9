import type { Network, Weights } from '../../src/search/language/detector.js';
import {
  fitsOf,
  LANGUAGES,
  runsOf,
  SPELLING_SCALE,
  SPELLING_SIZE,
} from '../../src/search/language/spelling.js';
import { wordsOf } from '../../src/search/language/words.js';
import { pick, type Random } from '../bench/random.js';
import type { Line } from './lines.js';
import { mistyped } from './variants.js';

const STEPS = 300_000;

type Worded = Line & { words: string[] };

function count(words: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

function levels(counts: ReadonlyMap<string, number>): string[] {
  const lists: string[][] = [];
  for (const [word, times] of counts) {
    const level = Math.floor(Math.log2(times));
    lists[level] ??= [];
    lists[level].push(word);
  }
  return Array.from(lists, (list = []) => list.sort().join(' '));
}

/** Softmax regression. Common words count for only a little more, since it is rare ones that it must judge. */
function spelling(lines: readonly Worded[], random: Random): string {
  const classOf = (lang: string) => (LANGUAGES.includes(lang) ? lang : 'other');
  const lists = LANGUAGES.map((language) =>
    [...count(lines.flatMap(({ lang, words }) => (classOf(lang) === language ? words : [])))].flatMap(
      ([word, times]) => Array.from({ length: Math.sqrt(times) }, () => word),
    ),
  );
  const foreign = lists.flatMap((list, at) => Array.from({ length: at && Math.sqrt(list.length) }, () => at));
  const weights = new Float32Array(SPELLING_SIZE);
  for (let step = 0; step < STEPS; step++) {
    const language = step % 3 === 0 ? 0 : pick(foreign, random);
    const word = pick(lists[language], random);
    const slots = runsOf(language === 0 && random() < 0.25 ? mistyped(word, random) : word);
    const odds = fitsOf(slots, weights).map(Math.exp);
    const total = odds.reduce((sum, own) => sum + own);
    for (const [at, own] of odds.entries()) {
      const change = 0.03 * SPELLING_SCALE * (1 - step / STEPS) * (Number(at === language) - own / total);
      for (const slot of slots) weights[slot + at] += change;
    }
  }
  const bytes = Int8Array.from(weights, (weight) => Math.max(-127, Math.min(127, Math.round(weight))));
  return Buffer.from(bytes.buffer).toString('base64');
}

/** Names belong to no language, and are left out. */
export const commonWords = (text: string): string[] =>
  wordsOf(text)
    .filter((word) => word.isLatin && (word.opensSentence || !word.isCapitalised))
    .map(({ plain }) => plain);

export function fitVocabulary(lines: readonly Worded[], random: Random): Omit<Weights, keyof Network> {
  const english = count(lines.flatMap(({ lang, words }) => (lang === 'en' ? words : [])));
  const foreign = count(lines.flatMap(({ lang, words }) => (lang === 'en' ? [] : words)));
  return {
    english: levels(english),
    foreign: levels(foreign),
    spelling: spelling(lines, random),
  };
}
