import { termsOf } from './terms.js';

/** Shorter words are too often one slip away from another word. */
const WORTH_CORRECTING = /^[a-z]{5,16}$/;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

/** The known term that `term` becomes by adding, dropping or swapping a letter after its first; or else itself. */
export function corrected(term: string, isKnown: (term: string) => boolean): string {
  for (let at = 1; at < term.length && WORTH_CORRECTING.test(term); at++) {
    const [head, tail] = [term.slice(0, at), term.slice(at)];
    const tails = [
      tail.slice(1),
      tail.slice(1, 2) + tail[0] + tail.slice(2),
      ...LETTERS.map((letter) => letter + tail),
    ];
    const found = termsOf(tails.map((other) => head + other).join(' ')).find(
      (other) => other.length >= 5 && isKnown(other),
    );
    if (found) return found;
  }
  return term;
}
