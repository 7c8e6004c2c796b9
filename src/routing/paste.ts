import { isPoliteRequest } from './asks.js';

/** Prose is read whole up to this length. Past it, the ends and whatever sounds like a request come first. */
const READ_LENGTH = 8000;
const SENTENCES_AT_EACH_END = 3;

const OPENS_WITH_A_WORD = /^(\p{L}\p{Ll}+ |\p{Lo}{2})/u;

/** Logs, code and tables are thick with digits and symbols. */
function isProse(sentence: string): boolean {
  const symbols = sentence.match(/[^\p{L}\p{M}\s,.'’?!，。？！、]/gu)?.length ?? 0;
  return /\p{L}/u.test(sentence) && symbols <= 1 + sentence.length * 0.12;
}

/** A request may be thick with numbers too. Unlike a paste, it stands among prose or at one end. */
function writtenByHand(sentences: string[]): string[] {
  const prose = sentences.map(isProse);
  return sentences.filter((sentence, at) => {
    const standsApart = at === 0 || at === sentences.length - 1 || (prose[at - 1] && prose[at + 1]);
    return prose[at] || (standsApart && OPENS_WITH_A_WORD.test(sentence)) || isPoliteRequest(sentence);
  });
}

/** Lines that differ only in their numbers, as a log's do, are one line. */
const distinct = (sentences: string[]) => [
  ...new Map(sentences.map((sentence) => [sentence.replace(/\d+/g, '0'), sentence])).values(),
];

/** What is worth reading of a long message, given as its sentences. */
export function withoutPaste(given: string[]): string {
  const all = given.map((sentence) => sentence.trim()).filter(Boolean);
  const written = writtenByHand(all);
  const sentences = distinct(written.length > 0 ? written : all);
  const priorityOf = (sentence: string, at: number) =>
    Math.min(at, sentences.length - 1 - at) < SENTENCES_AT_EACH_END ? 0 : isPoliteRequest(sentence) ? 1 : 2;

  let room = READ_LENGTH;
  return sentences
    .map((text, at) => ({ text, at, priority: priorityOf(text, at) }))
    .sort((a, b) => a.priority - b.priority)
    .filter(({ text }) => {
      const fits = text.length <= room;
      if (fits) room -= text.length;
      return fits;
    })
    .sort((a, b) => a.at - b.at)
    .map(({ text }) => text)
    .join('\n');
}
