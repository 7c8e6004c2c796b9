import { SkillRouterError } from './errors.js';

/** Room for 100,000 rows of a dozen fields. Each value costs time on the main thread, however few bytes it takes. */
export const MAX_VALUES = 1_500_000;
export const MAX_CONTAINERS = 500_000;
/** A new name costs ten times what a known one does, and so does every field of a very wide object. */
const MAX_NAMES = 150_000;
const WIDE = 1000;

const [QUOTE, BACKSLASH, COMMA, COLON, MINUS, ZERO, NINE, OPEN_LIST, OPEN_OBJECT, END_LIST, END_OBJECT] = [
  ...'"\\,:-09[{]}',
].map((mark) => mark.charCodeAt(0));
const NUMBER = /[\d.eE+-]*/y;
const LONG = 16;

/** How many backslashes stand just before `at`. */
export function backslashesBefore(text: string, at: number): number {
  let start = at;
  while (text.charCodeAt(start - 1) === BACKSLASH) start--;
  return at - start;
}

/** A regular expression would overflow on a string with millions of escapes. */
function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && backslashesBefore(text, at) % 2 === 1) at = text.indexOf('"', at + 1);
  return at < 0 ? text.length : at;
}

/** JSON text with `change` applied to each number of 16 characters or more. */
export function replaceLongNumbers(text: string, change: (number: string) => string): string {
  if (!/\d{16}/.test(text)) return text;
  const pieces: string[] = [];
  let copied = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = closingQuote(text, at);
    else if (code === MINUS || (code >= ZERO && code <= NINE)) {
      NUMBER.lastIndex = at;
      NUMBER.test(text);
      const end = NUMBER.lastIndex;
      if (end - at >= LONG) {
        pieces.push(text.slice(copied, at), change(text.slice(at, end)));
        copied = end;
      }
      at = end - 1;
    }
  }
  return pieces.join('') + text.slice(copied);
}

function refuse(limit: number, what: string): never {
  throw new SkillRouterError(
    'too_large',
    `The JSON holds more than ${limit.toLocaleString('en')} ${what}. Send it in parts.`,
  );
}

/** Refuses JSON text of too many parts, before any memory is spent on them. */
export function checkSize(text: string): void {
  if (text.length <= MAX_NAMES) return;
  const names = new Set<string>();
  const outerFields: number[] = [];
  let [commas, containers, fields, wideFields, lastString] = [0, 0, 0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      lastString = at;
      at = closingQuote(text, at);
    } else if (code === COLON) {
      if (++fields > WIDE) wideFields++;
      else names.add(text.slice(lastString, at));
      lastString = at;
      if (names.size + wideFields > MAX_NAMES) refuse(MAX_NAMES, 'field names');
    } else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++containers > MAX_CONTAINERS) refuse(MAX_CONTAINERS, 'lists and objects');
      outerFields.push(fields);
      fields = 0;
    } else if (code === END_LIST || code === END_OBJECT) fields = outerFields.pop() ?? 0;
    else if (code === COMMA && ++commas >= MAX_VALUES) refuse(MAX_VALUES, 'values');
  }
}
