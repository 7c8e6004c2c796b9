import { withoutAccents } from '../../src/search/language/words.js';
import { pick, type Random } from '../bench/random.js';
import type { Line } from './lines.js';

const LOANS = `email mail meeting call ticket bug deploy server backup file link report password account login
update download upload dashboard cluster pod branch commit merge build release log chat post playlist online
feedback deadline invoice budget team task sprint review token cloud database app reset check cancel order`.split(
  /\s/,
);

const below = (limit: number, random: Random) => Math.floor(random() * limit);
const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export function mistyped(word: string, random: Random): string {
  if (word.length < 2) return word;
  if (word.length === 2) return random() < 0.3 ? word[1] + word[0] : word;
  const at = 1 + below(word.length - 2, random);
  const [head, letter, tail] = [word.slice(0, at), word[at], word.slice(at + 1)];
  const slips = [
    head + tail,
    head + letter + letter + tail,
    head + tail[0] + letter + tail.slice(1),
    head + tail[0] + letter + tail.slice(1),
    head + pick([...'aeioukszrnm'], random) + tail,
    word[0] + word.slice(1).replace(/[aeiou]/g, ''),
  ];
  return pick(slips, random);
}

function cut(words: string[], length: number, random: Random): string[] {
  const start = random() < 0.6 ? 0 : below(Math.max(1, words.length - length + 1), random);
  return words.slice(start, start + length);
}

/** A few words of a foreign line, dressed as a name, a title or a dish. */
function borrowed({ text }: Line, random: Random): string[] {
  const words = (random() < 0.5 ? text : withoutAccents(text)).match(/[\p{L}\p{M}]+/gu) ?? [];
  const start = below(words.length, random);
  const some = words.slice(start, start + pick([1, 1, 2, 2, 3], random));
  if (/\p{sc=Han}|\p{sc=Hiragana}|\p{sc=Thai}/u.test(text))
    return [some.join('').slice(0, 2 + below(2, random))];
  // Short words are mostly grammar, which is not borrowed.
  if (random() < 0.25)
    return some
      .filter((word) => word.length > 4)
      .slice(0, 2)
      .map((word) => withoutAccents(word.toLowerCase()));
  return some.map((word, at) =>
    at === 1 && some.length === 3 && word.length < 4 ? word : capitalised(word),
  );
}

/** A line as someone might have typed it: shorter, sloppier, or with words of another language. */
export function variant({ lang, text }: Line, foreign: readonly Line[], random: Random): string {
  let words = cut(
    text.split(' '),
    pick(lang === 'en' ? [1, 2, 2, 3, 3, 4, 6, 12] : [3, 3, 4, 5, 12], random),
    random,
  );
  const insert = (more: string[]) =>
    words.splice(random() < 0.5 ? words.length : below(words.length, random), 0, ...more);
  const chance = random();
  if (lang !== 'en') {
    const loan = pick(LOANS, random);
    if (chance < 0.15)
      insert([pick([loan, loan, capitalised(loan), loan.slice(0, 3).toUpperCase()], random)]);
    if (random() < 0.4) words = words.map((word) => withoutAccents(word));
  } else if (chance < 0.25) words = words.map((word) => (random() < 0.6 ? mistyped(word, random) : word));
  else if (chance < 0.45 && words.some((word) => /^[a-z]{4,}$/i.test(word))) {
    insert(borrowed(pick(foreign, random), random));
    return words.join(' ');
  }
  const joined = words.join(' ');
  return pick([joined, joined, joined, joined.toLowerCase(), capitalised(joined)], random);
}
