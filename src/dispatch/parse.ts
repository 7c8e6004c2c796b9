import JSON5 from 'json5';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { isLongInteger, parseJson, stringifyAny } from '../common/exact-json.js';
import { fitsDepth, isObject, type JsonObject, MAX_DEPTH } from '../common/json.js';
import { ellipsis } from '../common/text.js';
import { CallFailure } from './contract.js';

/** Comments, strings (which may be cut off), Python's constants, brackets, and long integers. */
const TOKEN =
  /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\]+|\\[\s\S]?)*"?|'(?:[^'\\]+|\\[\s\S]?)*'?|\b(?:True|False|None)\b|[{}[\]]|(?<![\w.+-])[+-]?\d{16,}(?![\w.])(?=\s*[,}\]/])/g;
const CONSTANTS: Record<string, string> = { True: 'true', False: 'false', None: 'null' };
/** A number is not among these: 12 may be the start of 120. */
const ENDS_WITH_WHOLE_VALUE = /(["'}\]]|true|false|null)$/;
/** Mending is a hundred times slower than parsing, and no model writes this much in one call. */
export const MAX_MENDED_LENGTH = 500_000;

/** Reads the model's arguments, mending only what has a single reading. */
export function parseArguments(raw: unknown, isCutOff = false): JsonObject {
  const refuse = (problem: string) =>
    new CallFailure(
      'invalid_intent_format',
      `The arguments ${problem}. Got: ${ellipsis(typeof raw === 'string' ? raw : stringifyAny(raw), 200)}`,
      'Call again with one complete JSON object, such as {"field": "value"}.',
    );
  if (!fitsDepth(raw, MAX_DEPTH))
    throw new CallFailure(
      'invalid_intent_format',
      'The arguments are nested too deeply.',
      `Nest at most ${MAX_DEPTH} deep.`,
    );
  // What is left may parse, since servers close it, and yet lack a condition that was to follow.
  if (isCutOff) throw refuse('were cut off');
  let value: unknown;
  try {
    value = typeof raw === 'string' ? parseLoosely(raw) : raw;
    // Some servers encode the arguments twice.
    if (typeof value === 'string') value = parseLoosely(value);
  } catch (error) {
    if (error instanceof SkillRouterError) throw refuse(`are too large (${error.message})`);
    throw refuse(`are not valid JSON (${messageOf(error).replace('JSON5: ', '')})`);
  }
  value ??= {};
  if (!isObject(value) || (value !== raw && !fitsDepth(value, MAX_DEPTH)))
    throw refuse(`are not a JSON object, nested at most ${MAX_DEPTH} deep`);
  return value;
}

/** The value of strict JSON, or else nothing. The parser's own message may quote a piece of a secret. */
export function parseStrictly(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function isUnclosed(text: string): boolean {
  const tokens = text.length > MAX_MENDED_LENGTH ? [] : (text.match(TOKEN) ?? []);
  const count = (brackets: string) =>
    tokens.filter((token) => token.length === 1 && brackets.includes(token)).length;
  return count('{[') > count('}]');
}

export function parseLoosely(given: string): unknown {
  const text = given.trim();
  if (!text) return undefined;
  const inner = unfenced(text);
  for (const candidate of new Set([text, inner])) {
    const value = parseStrictly(candidate);
    if (value !== undefined) return value;
  }
  if (inner.length > MAX_MENDED_LENGTH) throw new Error('they are too long to be mended');
  return JSON5.parse(mend(inner));
}

function unfenced(text: string): string {
  const start = text.match(/^[^{[`]*```[a-z5]*/i)?.[0].length;
  if (start === undefined) return text;
  const end = text.lastIndexOf('```');
  const isAlone = !/[{[]/.test(text.slice(end + 3));
  return text.slice(start, end >= start && isAlone ? end : undefined);
}

/** Does what JSON5 does not. Only the outermost bracket is supplied: any other would close a value that may be cut off. */
function mend(text: string): string {
  const open: string[] = [];
  const mended = text
    .replace(TOKEN, (token) => {
      if (token === '{' || token === '[') open.push(token);
      if (token === '}' || token === ']') open.pop();
      if (token.startsWith('/')) return ' ';
      if (isLongInteger(token)) return `"${token.replace('+', '')}"`;
      // JSON5 would drop the backslash of "C:\data".
      if (/\\/.test(token.replace(/\\["'\\/bfnrtu]/g, ''))) throw new Error('a backslash is not escaped');
      return CONSTANTS[token] ?? token.replaceAll('\n', '\\n').replaceAll('\r', '\\r');
    })
    .trim();
  if (open.length === 0) return mended;
  if (open.join() === '{' && ENDS_WITH_WHOLE_VALUE.test(mended)) return `${mended}}`;
  throw new Error('they seem to be cut off');
}
