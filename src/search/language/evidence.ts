import { fitsOf, runsOf } from './spelling.js';
import type { Word } from './words.js';

/** What is known of words, in English and in all other languages together. */
export interface Vocabulary {
  /** How common each word is: the number of binary digits in its count. */
  english: ReadonlyMap<string, number>;
  foreign: ReadonlyMap<string, number>;
  /** How well each language fits each run of letters. */
  spelling: Int8Array;
}

const squash = (odds: number) => Math.tanh(odds / 5);

/** For each foreign language, how much more a word is spelled like it than like English. */
function leaningsOf({ plain, isLatin }: Word, { spelling }: Vocabulary): number[] {
  const [english, ...others] = fitsOf(isLatin ? runsOf(plain) : [], spelling);
  return others.map((fit) => fit - english);
}

/** A row of numbers for each word. Its neighbours are in it, since "van der" between two names is a name. */
export function evidenceOf(words: readonly Word[], vocabulary: Vocabulary): number[][] {
  const leanings = words.map((word) => leaningsOf(word, vocabulary));
  // A foreign text leans toward one language throughout. Typos and names lean every way.
  const totals = leanings[0].map((_, language) => leanings.reduce((sum, own) => sum + own[language], 0));
  const likeliest = totals.indexOf(Math.max(...totals));
  const looks = words.map(({ plain, isCapitalised, opensSentence }, at) => {
    return {
      english: (vocabulary.english.get(plain) ?? 0) / 6,
      foreign: (vocabulary.foreign.get(plain) ?? 0) / 4,
      spelling: squash(leanings[at][likeliest]),
      name: Number(isCapitalised && !opensSentence),
    };
  });
  const nothing = { english: 0, foreign: 0, spelling: 0, name: 0 };
  const mean = (of: (look: typeof nothing) => number) =>
    looks.reduce((sum, look) => sum + of(look), 0) / looks.length;
  const whole = [
    2 / words.length,
    squash(totals[likeliest] / 4),
    words.filter(({ isLatin }) => !isLatin).length / words.length,
    mean(({ spelling }) => spelling),
    mean(({ english, foreign }) => Number(english > foreign)),
  ];
  return words.map((word, at) => {
    const [before, own, after] = [looks[at - 1] ?? nothing, looks[at], looks[at + 1] ?? nothing];
    return [
      own.english,
      own.foreign,
      own.spelling,
      squash(Math.max(...leanings[at])),
      own.name,
      Number(own.english > 0),
      Number(own.foreign > 0),
      Math.log(word.plain.length) / 2,
      Number(!word.isLatin),
      Number(word.hasAccent),
      Number(word.isCapitalised),
      Number(word.isAllCapitals),
      Number(at === 0),
      ...whole,
      before.english,
      before.spelling,
      before.name,
      after.english,
      after.spelling,
      after.name,
      1,
    ];
  });
}
