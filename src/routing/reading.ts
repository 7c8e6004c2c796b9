import { bothEnds, clip } from '../common/text.js';
import { readTurns, type Turn } from '../providers/turns.js';
import { inWords, termsOf } from '../search/terms.js';
import { asksIn } from './asks.js';
import { type Phrase, phraseOf } from './phrase.js';

export interface Reading {
  request: Phrase;
  /** In a long message that is mostly background: just what it asks for. */
  asks?: Phrase;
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
  /** It thanks or takes leave. */
  signsOff: boolean;
}

const CALLS_READ = 8;
const LONG_MESSAGE = 400;
const END_LENGTH = 400;
const RECENT_MESSAGES = 40;
const REPLY_LENGTH = 300;
/** An offer or a question comes at the end of a reply. */
const REPLY_ENDING = 200;
/** A turn with this many terms has a subject of its own, however it opens. */
const TERMS_OF_A_TOPIC = 8;

const ASKING =
  /[?？][^\p{L}\p{N}]*$|\bplease (provide|specify|tell|give|confirm|share)|\blet me know|请(提供|告诉|告知|问|确认|指定)/iu;
/** An offer to go on with something else asks for nothing. */
const CLOSING =
  /\b(anything|something) else\b|\b(more|further|other) (help|questions|assistance)|(还有|还需要|其他|别的)[^，。]{0,8}(吗|么)[？?]?$/i;
const CONTINUING =
  /^[^\p{L}\p{N}]*(and|what about|how about|yes|yeah|yep|no|ok|okay|sure|same|again|go ahead|do it|try)\b|\b(again|instead|too|as well)[^\p{L}\p{N}]*$|^(那|好|是|对|嗯|行|可以|再|还有|换|改)|呢[？?]?$/iu;
const SIGNING_OFF =
  /\b(thanks?|thx|ty|cheers|bye|goodbye|that(['’]?s| is| will be) (all|it|everything)|nothing else|gracias|merci|danke|obrigad[oa]|grazie|bedankt)\b|谢|再见|没事了|就这些|ありがと|감사|고마|спасибо/i;

export const recentTurns = (history: readonly object[]) => readTurns(history.slice(-RECENT_MESSAGES));

export function readRequest(query: string, history: readonly object[] = []): Reading {
  const request = phraseOf(query);
  return { request, asks: asksOf(request), context: contextOf(request, recentTurns(history)) };
}

function asksOf({ text }: Phrase): Phrase | undefined {
  const asks = text.length > LONG_MESSAGE ? asksIn(text).join('\n') : '';
  return asks && asks.length < text.length / 2 ? phraseOf(asks) : undefined;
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
  const calls = turns
    .slice(start)
    .flatMap((turn) => turn.called)
    .slice(-CALLS_READ);
  const aside = [clip(reply, REPLY_LENGTH), ...calls].join(' ');
  const joined = {
    text: [topic.text, aside, request.text].join(' '),
    terms: [...topic.terms, ...termsOf(aside), ...request.terms],
  };
  const wasAsked = isAsking(turns.at(-1));
  const exchange = {
    topic: bothEnds(topic.text, END_LENGTH),
    reply: [...calls.map(inWords), reply].join(' ').trim().slice(-REPLY_ENDING),
    isQuestion: wasAsked,
    request,
  };
  return {
    withRequest: { ...joined, clauses: [joined], exchange },
    wasAsked,
    signsOff: SIGNING_OFF.test(request.text),
    leansBack: CONTINUING.test(request.text),
  };
}
