import { evidenceOf, type Vocabulary } from './evidence.js';
import { type Word, wordsOf } from './words.js';

/** One hidden layer, which gives each word a vote. */
export interface Network {
  hidden: number[][];
  output: number[];
}

export interface Weights extends Network {
  /** Words between spaces, from the rarest to the commonest. */
  english: string[];
  foreign: string[];
  /** Signed bytes in base 64. */
  spelling: string;
}

/**
 * The log odds that make a text foreign, by its number of words: a few may well be a name or a dish.
 * Raising them spares English users a download, and sends more foreign requests astray.
 */
const FOREIGN_ABOVE = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY, 4, 3, 3, 2.5, 2];
const ENGLISH_BELOW = -3;
/** So few words, all with capitals, are a person or a place, as in an answer to a question. */
const LONGEST_NAME = 4;
/** This many characters are read at each end. */
const READ = 600;
/** What follows these is often foreign, and seldom in quotation marks. */
const ASKS_ABOUT_WORDS =
  /^\s*(?:(?:please|pls|(?:can|could) (?:you|u)) )*(?:translate|summari[sz]e|proofread|explain|what does|what's|what is|how do (?:you|i))\b|\b(?:in|into|to) english\b/i;
/** A last line like this is a request about the paste above it. Any other may be the paste, or a signature. */
const POINTS_BACK = /^[^:]*(\?$|\b(this|that|it|these|above|please|pls)\b[^:]*$)/i;
/** Grammar that shows a sentence to be Chinese, Japanese or Korean, however many English terms it has. */
const CLOSING_PARTICLE = /(?:[了吗呢吧啊요줘]|一下|怎么办|\p{sc=Hiragana}{2})[\s?？!！。.]{0,4}$/u;

const isName = (word: Word) => word.isLatin && (word.isCapitalised || word.isAllCapitals);

/** Adds up the words' votes. The fitting asks for the hidden layer's `activity` too. */
export function vote({ hidden, output }: Network, rows: readonly number[][], activity?: number[]): number {
  let sum = 0;
  for (const row of rows) {
    for (let unit = 0; unit < hidden.length; unit++) {
      const weights = hidden[unit];
      let input = 0;
      for (let at = 0; at < row.length; at++) input += weights[at] * row[at];
      if (input > 0) sum += input * output[unit];
      activity?.push(input);
    }
  }
  return sum;
}

function commonness(levels: readonly string[]): Map<string, number> {
  const words = new Map<string, number>();
  for (const [at, level] of levels.entries()) for (const word of level.split(' ')) words.set(word, at + 1);
  return words;
}

export function vocabularyOf({ english, foreign, spelling }: Omit<Weights, keyof Network>): Vocabulary {
  return {
    english: commonness(english),
    foreign: commonness(foreign),
    spelling: new Int8Array(Buffer.from(spelling, 'base64')),
  };
}

/** Tells English from everything else. In doubt it is English. */
export class Detector {
  readonly #vocabulary: Vocabulary;

  constructor(private readonly weights: Weights) {
    this.#vocabulary = vocabularyOf(weights);
  }

  isEnglish(text: string): boolean {
    const start = text.slice(0, READ);
    // A request stands before or after whatever was pasted with it.
    const [opening] = start.trimStart().split(/:\s|\n/, 1);
    const isForeign =
      this.#isForeign(wordsOf(start)) ||
      CLOSING_PARTICLE.test(opening) ||
      (opening !== start && this.#isPlainlyForeign(wordsOf(opening)));
    if (!isForeign || ASKS_ABOUT_WORDS.test(start)) return true;
    const end = text.slice(-READ).trimEnd();
    const closing = end.slice(end.lastIndexOf('\n') + 1);
    const requests = [opening, ...(closing !== end && POINTS_BACK.test(closing) ? [closing] : [])];
    return requests.some((part) => part !== start && this.#isPlainlyEnglish(wordsOf(part)));
  }

  #isForeign(words: readonly Word[]): boolean {
    // A lone letter is a symbol, as in "2 * π", unless it is a whole word in its script.
    if (words.every(({ isLatin }) => !isLatin))
      return words.some(({ plain }) => plain.length > 1 || /\p{sc=Han}|\p{sc=Hangul}/u.test(plain));
    // English may name things in another script, but does not open in one and go on in it.
    if (!words[0].isLatin && words.filter(({ isLatin }) => !isLatin).length >= words.length / 2) return true;
    if (words.length <= LONGEST_NAME && words.every(isName)) return false;
    // Whoever names a dish or a place in English says something in English about it.
    const isBare = words.length > 2 && !words.some((word) => this.#isEnglishWord(word));
    const longest = FOREIGN_ABOVE.length - 1;
    return this.#odds(words) > FOREIGN_ABOVE[isBare ? longest : Math.min(words.length, longest)];
  }

  #isEnglishWord({ plain, isCapitalised, opensSentence }: Word): boolean {
    if (plain.length === 1 || (isCapitalised && !opensSentence)) return false;
    const { english, foreign } = this.#vocabulary;
    return (english.get(plain) ?? 0) > (foreign.get(plain) ?? 0) + 1;
  }

  #isPlainlyEnglish(words: readonly Word[]): boolean {
    return words.length > 1 && this.#odds(words) < ENGLISH_BELOW;
  }

  #isPlainlyForeign(words: readonly Word[]): boolean {
    const otherLetters = words.reduce((sum, { isLatin, plain }) => sum + (isLatin ? 0 : plain.length), 0);
    return Math.max(words.length, otherLetters) > LONGEST_NAME && this.#isForeign(words);
  }

  #odds(words: readonly Word[]): number {
    return vote(this.weights, evidenceOf(words, this.#vocabulary));
  }
}
