import { clip } from '../common/text.js';
import { termsOf } from '../search/terms.js';

export interface Clause {
  text: string;
  terms: string[];
}

/** A text that skills are ranked against. Each of its clauses may be a task of its own. */
export interface Phrase extends Clause {
  clauses: Clause[];
  /** When this is a request joined to an earlier turn: the exchange, which the encoder reads as one text. */
  exchange?: { topic: string; reply: string; isQuestion: boolean; request: Phrase };
}

/** What the encoder reads in one pass, in bytes, which bound the tokens of English and Chinese alike. */
export const PASS_BYTES = 1000;
const CLAUSES_PER_PASS = 8;
/** A piece with fewer terms than this is a fragment, and joins its neighbour. */
const MIN_TERMS = 2;
/** A longer message may hold a paste, so only its prose is read. */
const PASTE_LENGTH = 2000;
/** Prose is read whole up to this length. Past it, the ends and whatever sounds like a request come first. */
const READ_LENGTH = 8000;
const SENTENCE_LENGTH = 400;
const SENTENCES_AT_EACH_END = 3;

const SENTENCE_END = /(?<=[.!?;]["')]?\s)|(?<=[。！？；\n])/;
const CONNECTIVE =
  /(?=\b(?:and|as well as|after that|afterwards|additionally|along with|followed by)\b)|(?<=,\s)(?=(?:then|also|plus|next|finally)\b)|(?=然后|接着|顺便|另外|并且|以及|同时|そして|それから|그리고)|(?<=[，,])(?=并|再|还|也|最后)|(?<=\s)(?=(?:y|e|et|und|и|oraz)\s)/;
const BOUNDARY = new RegExp(`${SENTENCE_END.source}|${CONNECTIVE.source}`, 'i');
const REQUESTING =
  /\b(please|pls|(can|could|would) you|i (need|want|would like)|i'd like|you (must|should|need to)|your (task|job)|make sure)\b|请|帮我|麻烦/i;

export function phraseOf(message: string): Phrase {
  const text = message.length > PASTE_LENGTH ? withoutPaste(message) : message;
  const most = CLAUSES_PER_PASS * Math.ceil(Buffer.byteLength(text) / PASS_BYTES || 1);
  const clauses = text.split(BOUNDARY).map((piece) => ({ text: piece, terms: termsOf(piece) }));
  const sizes = clauses.map(({ terms }) => terms.length);
  while (clauses.length > 1) {
    const smallest = sizes.indexOf(Math.min(...sizes));
    if (sizes[smallest] >= MIN_TERMS && clauses.length <= most) break;
    const at = Math.max(0, smallest - 1);
    const [first, second] = clauses.slice(at, at + 2);
    clauses.splice(at, 2, { text: first.text + second.text, terms: [...first.terms, ...second.terms] });
    sizes.splice(at, 2, clauses[at].terms.length);
  }
  return { text, clauses, terms: clauses.flatMap((clause) => clause.terms) };
}

/** Logs, code and tables are thick with digits and symbols. */
function isProse(sentence: string): boolean {
  const symbols = sentence.match(/[^\p{L}\p{M}\s,.'’?!，。？！、]/gu)?.length ?? 0;
  return /\p{L}/u.test(sentence) && symbols <= 1 + sentence.length * 0.12;
}

/** Lines that differ only in their numbers, as a log's do, are one line. */
function distinctSentences(message: string): string[] {
  const byShape = new Map<string, string>();
  for (const whole of message.split(SENTENCE_END)) {
    // A run with no full stop may have its request at either end.
    const pieces =
      whole.length > PASTE_LENGTH ? [clip(whole, SENTENCE_LENGTH), whole.slice(-SENTENCE_LENGTH)] : [whole];
    for (const sentence of pieces.map((piece) => piece.trim()).filter(Boolean)) {
      const shape = sentence.replace(/\d+/g, '0');
      if (!byShape.has(shape)) byShape.set(shape, sentence);
    }
  }
  return [...byShape.values()];
}

function withoutPaste(message: string): string {
  const all = distinctSentences(message);
  const prose = all.filter((sentence) => isProse(sentence) || REQUESTING.test(sentence));
  const sentences = prose.length > 0 ? prose : all;
  const priorityOf = (sentence: string, at: number) =>
    Math.min(at, sentences.length - 1 - at) < SENTENCES_AT_EACH_END ? 0 : REQUESTING.test(sentence) ? 1 : 2;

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
