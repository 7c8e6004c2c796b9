import type { Expression } from 'jsep';
import type { ValuePath } from '../common/data-file.js';
import { isObject, mapValues } from '../common/json.js';
import { asText, type Context, evaluate, ifGiven, parseExpression, pathsIn } from './expression.js';

/** With two dollar signs, it is the text itself. */
const PLACEHOLDER = /(\$?\$\{(?:[^}'"]|'[^']*'|"[^"]*")*\}?)/;

/** The plain texts and the expressions of a string, in order. */
export function piecesOf(text: string): (string | Expression)[] {
  return text
    .split(PLACEHOLDER)
    .filter(Boolean)
    .map((piece) => {
      if (!piece.startsWith('${')) return piece.replace(/^\$(?=\$\{)/, '');
      if (!piece.endsWith('}')) throw new Error('its closing } is missing');
      return parseExpression(piece.slice(2, -1));
    });
}

/** A rule needs no placeholder around it, but may have one. */
export const ruleOf = (text: string) => parseExpression(text.trim().replace(/^\$\{(.*)\}$/s, '$1'));

/** Every string in `value`, with where it is. */
export function stringsIn(value: unknown, path: ValuePath = []): [string, ValuePath][] {
  if (typeof value === 'string') return [[value, path]];
  if (Array.isArray(value)) return value.flatMap((item, at) => stringsIn(item, [...path, at]));
  return isObject(value)
    ? Object.entries(value).flatMap(([key, field]) => stringsIn(field, [...path, key]))
    : [];
}

export const isLiteral = (value: unknown) => stringsIn(value).every(([text]) => !text.includes('${'));

/** Puts values in place of expressions. A string that is one expression becomes its value, whole and typed. */
export function fill(template: unknown, context: Context): unknown {
  if (Array.isArray(template)) return template.map((item) => fill(item, context));
  if (isObject(template))
    return mapValues(template, (field) => (isOmitted(field, context) ? undefined : fill(field, context)));
  if (typeof template !== 'string') return template;
  const values = piecesOf(template).map((piece) =>
    typeof piece === 'string' ? piece : evaluate(piece, context),
  );
  return values.length === 1 ? values[0] : values.map(asText).join('');
}

/** An optional input that was not given leaves out the field that it fills. */
function isOmitted(field: unknown, context: Context): boolean {
  const [only, more] = typeof field === 'string' ? piecesOf(field) : [];
  if (more || typeof only !== 'object' || only.type !== 'MemberExpression') return false;
  return pathsIn(only)[0][0] === 'input' && ifGiven(only, context) === undefined;
}
