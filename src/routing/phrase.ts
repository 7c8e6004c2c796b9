import { termsOf } from '../search/terms.js';
import { withoutPaste } from './paste.js';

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
/** A longer message may hold a paste. */
const PASTE_LENGTH = 2000;

const SENTENCE_END = /(?<=[.!?;]["')]?\s)|(?<=[。！？；।؟۔\n])/;
/** What a run with no full stop is cut into, at a comma or a space if it has one. */
const PIECE = /.{1,250}(?:[,，、\s]|$)|.{1,250}/gsu;
const CONNECTIVE =
  /(?=\b(?:and|as well as|after that|afterwards|additionally|along with|followed by)\b)|(?<=,\s)(?=(?:then|also|plus|next|finally)\b)|(?=然后|接着|顺便|另外|并且|以及|同时|そして|それから|그리고)|(?<=[，,])(?=并|再|还|也|最后)/;
const BOUNDARY = new RegExp(`${SENTENCE_END.source}|${CONNECTIVE.source}`, 'i');
/** "And" in other languages. In capitals these are something else, as in "vitamin E". */
const FOREIGN_AND = /(?<=\s)(?=(?:y|e|et|und|и|oraz)\s)/;

const inPieces = (text: string) =>
  Buffer.byteLength(text) > PASS_BYTES ? (text.match(PIECE) ?? []) : [text];

export function phraseOf(message: string): Phrase {
  const text =
    message.length > PASTE_LENGTH ? withoutPaste(message.split(SENTENCE_END).flatMap(inPieces)) : message;
  const most = CLAUSES_PER_PASS * Math.ceil(Buffer.byteLength(text) / PASS_BYTES || 1);
  const clauses = text
    .split(BOUNDARY)
    .flatMap((piece) => piece.split(FOREIGN_AND))
    .flatMap(inPieces)
    .map((piece) => ({ text: piece, terms: termsOf(piece) }));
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
