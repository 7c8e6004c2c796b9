import { backslashesBefore } from './json-scan.js';
import { countsTokens, isSecretName, MASK, SECRET_STEMS } from './secret-names.js';

const NAME_PART = String.raw`[\w\\\u30a0-\u9fff-]`;
const BEFORE_VALUE = String.raw`["']?\s{0,8}[:=：]`;
/** It starts from the separator and looks back, a bounded way, so that its time is linear. */
const FIELD = new RegExp(
  String.raw`[:=：](?<=(?:${SECRET_STEMS}|\\u[0-9a-f]{4})${NAME_PART}{0,40}${BEFORE_VALUE})` +
    String.raw`(?<=(${NAME_PART}{1,100})(["']?)\s{0,8}.)>?(?:\s|\\{1,8}[nrt]){0,40}`,
  'gi',
);
const OPENING_QUOTE = /\\{0,15}["']/y;
/** What follows a quote that ends a string, as in {"prompt": "Enter the password:"}. */
const AFTER_A_STRING = /\s{0,8}(?:[}\]]|,\s{0,8}\\{0,15}["{]|$)/y;
const BEFORE_A_COLON = /\s{0,8}:/y;
const WORD = /[^\s"'&\\]+/y;
const WORD_IN_JSON = /[^\s"'\\,:{}[\]]+/y;
const REST_OF_LINE = /[^\r\n"'\\]+/y;
const ESCAPED_SPACE = /\\{1,8}[nrt]/y;
const CONSTANT = /^(?:true|false|null|none|undefined)$/i;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

function unescaped(name: string): string {
  if (!name.includes('\\')) return name;
  return name
    .replace(/\\+u([0-9a-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\+[nrt]?/g, ' ');
}

/**
 * Masks the values of secret fields in a text: `name=value`, headers, and JSON, which may be sloppy, cut off, or
 * escaped any number of times. JSON stays valid, so that a recorded call can be replayed.
 */
export function maskFields(text: string, onSecret?: (secret: string) => void): string {
  const pieces: string[] = [];
  let copied = 0;

  function mask(start: number, end: number, quote = ''): void {
    if (start === end) return;
    onSecret?.(text.slice(start, end));
    pieces.push(text.slice(copied, start), quote + MASK + quote);
    copied = end;
  }

  /** Where the string that `quote` opened ends, and where the text goes on. Each escaping doubles the backslashes. */
  function stringEnd(start: number, quote: string): [end: number, next: number] {
    const mark = quote[quote.length - 1];
    for (let at = text.indexOf(mark, start); at >= 0; at = text.indexOf(mark, at + 1)) {
      const escapes = backslashesBefore(text, at);
      if (escapes % (2 * quote.length) === quote.length - 1) return [at + 1 - quote.length, at + 1];
      // The string around this one has ended, so this one was cut off.
      if (escapes < quote.length - 1) return [at - escapes, at - escapes];
    }
    return [text.length, text.length];
  }

  /** Masks all but the names in the list or object at `start`. */
  function maskStructure(start: number, nameQuote: string): number {
    let [at, depth] = [start, 0];
    do {
      const quote = matchAt(OPENING_QUOTE, text, at) ?? '';
      const word = quote ? undefined : matchAt(WORD_IN_JSON, text, at);
      if (quote && quote.length < nameQuote.length) break;
      if (quote || word) {
        const from = at + quote.length;
        const [end, next] = word ? [at + word.length, at + word.length] : stringEnd(from, quote);
        const isKept = CONSTANT.test(word ?? '') || matchAt(BEFORE_A_COLON, text, next);
        if (!isKept) mask(from, end, quote ? '' : nameQuote);
        at = next;
        continue;
      }
      if ('[{'.includes(text[at])) depth++;
      if (']}'.includes(text[at])) depth--;
      at += matchAt(ESCAPED_SPACE, text, at)?.length ?? 1;
    } while (depth > 0 && at < text.length);
    return at;
  }

  function maskValue(at: number, name: string, nameQuote: string): number {
    const quote = matchAt(OPENING_QUOTE, text, at);
    if (quote) {
      const start = at + quote.length;
      if (!nameQuote && matchAt(AFTER_A_STRING, text, start) !== undefined) return start;
      const [end, next] = stringEnd(start, quote);
      mask(start, end);
      return next;
    }
    if (text.startsWith(MASK, at)) return at;
    if (text[at] === '[' || text[at] === '{') return maskStructure(at, nameQuote);
    const isHeader = /(?:cookie|authorization)$/i.test(name);
    const word = matchAt(nameQuote ? WORD_IN_JSON : isHeader ? REST_OF_LINE : WORD, text, at) ?? '';
    let { length } = word;
    while (length > 0 && ',;}'.includes(word[length - 1])) length--;
    const isKept = CONSTANT.test(word.slice(0, length)) || (countsTokens(name) && /^\d/.test(word));
    if (!isKept) mask(at, at + length, nameQuote);
    return at + word.length;
  }

  FIELD.lastIndex = 0;
  for (let field = FIELD.exec(text); field; field = FIELD.exec(text)) {
    const [, written, mark] = field;
    const nameEnd = written.length - backslashesBefore(written, written.length);
    const name = unescaped(written.slice(0, nameEnd));
    if (isSecretName(name))
      FIELD.lastIndex = maskValue(FIELD.lastIndex, name, mark && written.slice(nameEnd) + mark);
  }
  return copied === 0 ? text : pieces.join('') + text.slice(copied);
}
