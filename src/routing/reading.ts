import { clip } from '../common/text.js';
import { termsOf } from '../search/terms.js';
import { readTurns, type Turn } from './messages.js';

export interface Clause {
  text: string;
  terms: string[];
}

/** A text that skills are ranked against. Each of its clauses may be a task of its own. */
export interface Phrase extends Clause {
  clauses: Clause[];
  /** When this is a request joined to an earlier turn: the two, whose vectors stand in for its own. */
  earlier?: [topic: Phrase, request: Phrase];
}

export interface Reading {
  request: Phrase;
  context?: Context;
  /** Give no weight to a skill's being named, or to the request's being one of its examples. */
  ignoresNames?: boolean;
}

/** What ties a request to the conversation before it. */
export interface Context {
  /** The request as a follow-up: one task, with the turn that set the topic and the reply to it. */
  withRequest: Phrase;
  /** The assistant's last words asked for something. */
  wasAsked: boolean;
  /** The request is worded as a continuation. */
  leansBack: boolean;
}

const MAX_CLAUSES = 8;
/** A piece with fewer terms than this is a fragment, and joins its neighbour. */
const MIN_TERMS = 2;
/** A longer message is taken for a paste, with the request at one end. */
const PASTE_LENGTH = 2000;
const END_LENGTH = 400;
const RECENT_MESSAGES = 40;
const REPLY_LENGTH = 300;
/** A turn with this many terms has a subject of its own, however it opens. */
const TERMS_OF_A_TOPIC = 8;

const SENTENCE_END = /(?<=[.!?;]["')]?\s)|(?<=[。！？；\n])/;
const CONNECTIVE =
  /(?=\b(?:and|as well as|after that|afterwards|additionally|along with|followed by)\b)|(?<=,\s)(?=(?:then|also|plus|next|finally)\b)|(?=然后|接着|顺便|另外|并且|以及|同时)|(?<=[，,])(?=并|再|还|也|最后)/;
const BOUNDARY = new RegExp(`${SENTENCE_END.source}|${CONNECTIVE.source}`, 'i');
const ASKING =
  /[?？]\W*$|\bplease (provide|specify|tell|give|confirm|share)|\blet me know|请(提供|告诉|告知|问|确认|指定)/i;
/** An offer to go on with something else asks for nothing. */
const CLOSING =
  /\b(anything|something) else\b|\b(more|further|other) (help|questions|assistance)|(还有|还需要|其他|别的)[^，。]{0,8}(吗|么)[？?]?$/i;
const CONTINUING =
  /^\W*(and|what about|how about|yes|yeah|yep|no|ok|okay|sure|same|again|go ahead|do it|try)\b|\b(again|instead|too|as well)\W*$|^(那|好|是|对|嗯|行|可以|再|还有|换|改)|呢[？?]?$/i;

export const recentTurns = (history: readonly object[]) => readTurns(history.slice(-RECENT_MESSAGES));

export function readRequest(query: string, history: readonly object[] = []): Reading {
  const request = phraseOf(query);
  return { request, context: contextOf(request, recentTurns(history)) };
}

function phraseOf(message: string): Phrase {
  const text = withoutPaste(message);
  const clauses = text.split(BOUNDARY).map((piece) => ({ text: piece, terms: termsOf(piece) }));
  while (clauses.length > 1) {
    const sizes = clauses.map(({ terms }) => terms.length);
    const smallest = sizes.indexOf(Math.min(...sizes));
    if (sizes[smallest] >= MIN_TERMS && clauses.length <= MAX_CLAUSES) break;
    const at = Math.max(0, smallest - 1);
    const [first, second] = clauses.slice(at, at + 2);
    clauses.splice(at, 2, { text: first.text + second.text, terms: [...first.terms, ...second.terms] });
  }
  return { text, clauses, terms: clauses.flatMap((clause) => clause.terms) };
}

/** Logs, code and tables are thick with digits and symbols. */
function isProse(sentence: string): boolean {
  const symbols = sentence.match(/[^\p{L}\s,.'’?!，。？！、]/gu)?.length ?? 0;
  return /\p{L}/u.test(sentence) && symbols <= 1 + sentence.length * 0.12;
}

function withoutPaste(message: string): string {
  if (message.length <= PASTE_LENGTH) return message;
  const trimmed = message.trim();
  const sentences = (text: string) => text.split(SENTENCE_END).filter((sentence) => sentence.trim());
  const opening = sentences(clip(trimmed, END_LENGTH));
  const closing = sentences(trimmed.slice(-END_LENGTH));
  const ends = [...opening.slice(0, 2), ...closing.slice(-2)];
  return (ends.some(isProse) ? ends.filter(isProse) : ends).join('\n');
}

function isAsking(turn?: Turn): boolean {
  const ending = turn?.role === 'assistant' ? turn.text.slice(-REPLY_LENGTH) : '';
  return ASKING.test(ending) && !CLOSING.test(ending);
}

function contextOf(request: Phrase, turns: Turn[]): Context | undefined {
  const setsTopic = ({ role, text }: Turn) =>
    role === 'user' &&
    termsOf(clip(text, END_LENGTH)).length >=
      (CONTINUING.test(text.slice(0, END_LENGTH)) ? TERMS_OF_A_TOPIC : 1);
  const start = Math.max(0, turns.findLastIndex(setsTopic));
  if (!turns[start]) return undefined;

  const topic = phraseOf(turns[start].text);
  const reply =
    turns.findLast(({ role, text }, at) => at > start && role === 'assistant' && text)?.text ?? '';
  const called = turns.slice(start).flatMap((turn) => turn.called);
  const aside = [clip(reply, REPLY_LENGTH), ...called.slice(-MAX_CLAUSES)].join(' ');
  const joined = {
    text: [topic.text, aside, request.text].join(' '),
    terms: [...topic.terms, ...termsOf(aside), ...request.terms],
  };
  return {
    withRequest: { ...joined, clauses: [joined], earlier: [topic, request] },
    wasAsked: isAsking(turns.at(-1)),
    leansBack: CONTINUING.test(request.text),
  };
}
