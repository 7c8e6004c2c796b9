import { isDeepStrictEqual } from 'node:util';
import jsep, { type CoreExpression, type Expression } from 'jsep';
import { isLongInteger, mayBeRounded } from '../common/exact-json.js';
import { isObject, type JsonObject } from '../common/json.js';

/** A path such as `query_sales.period.from` that leads nowhere. It is never taken for zero, false or empty. */
class MissingValue extends Error {}

/** What expressions can read: `input`, `session` and each step's result, and why each failed step did. */
export interface Context {
  values: JsonObject;
  errors: ReadonlyMap<string, string>;
}

const MAX_LENGTH = 2000;

function typed<T>(type: string, value: unknown): T {
  if ((Array.isArray(value) ? 'list' : typeof value) === type) return value as T;
  throw new Error(`expected a ${type}, but got ${JSON.stringify(value)}`);
}
export const truth = (value: unknown) => typed<boolean>('boolean', value);

export function asText(value: unknown): string {
  // As text, its digits would pass for exact.
  if (mayBeRounded(value)) throw new Error('a number has more digits than can be kept. Give it as a string');
  return typeof value === 'string' ? value : JSON.stringify(value);
}

type Operator = (left: unknown, right: unknown) => unknown;
const arithmetic =
  (apply: (a: number, b: number) => number): Operator =>
  (a, b) => {
    const result = apply(typed('number', a), typed('number', b));
    if (!Number.isFinite(result)) throw new Error('a division by zero, or a number out of range');
    return result;
  };
/** Texts compare too, for dates. */
const ordering =
  (holds: (a: number, b: number) => boolean): Operator =>
  (a, b) => {
    const type = typeof a === 'string' ? 'string' : 'number';
    return holds(typed(type, a), typed(type, b));
  };

const OPERATORS = new Map<string, Operator>([
  ['==', isDeepStrictEqual],
  ['!=', (a, b) => !isDeepStrictEqual(a, b)],
  ['<', ordering((a, b) => a < b)],
  ['<=', ordering((a, b) => a <= b)],
  ['>', ordering((a, b) => a > b)],
  ['>=', ordering((a, b) => a >= b)],
  ['+', arithmetic((a, b) => a + b)],
  ['-', arithmetic((a, b) => a - b)],
  ['*', arithmetic((a, b) => a * b)],
  ['/', arithmetic((a, b) => a / b)],
]);
const LAZY_OPERATORS = ['&&', '||', '??'];

const FUNCTIONS = new Map<string, (operands: Expression[], context: Context) => unknown>([
  ['exists', ([path], context) => ifPresent(path, context) !== undefined],
  ['failed', ([step], { errors }) => errors.has(String(step.name))],
  ['error', ([step], { errors }) => errors.get(String(step.name)) ?? ''],
  ['length', ([list], context) => [...sequence(evaluate(list, context))].length],
  [
    'contains',
    ([list, item], context) => sequence(evaluate(list, context)).includes(evaluate(item, context) as string),
  ],
  [
    'join',
    ([list, mark], context) =>
      typed<unknown[]>('list', evaluate(list, context))
        .map(asText)
        .join(asText(evaluate(mark, context))),
  ],
]);
const TAKE_TWO = ['contains', 'join'];
const sequence = (value: unknown) => (typeof value === 'string' ? value : typed<unknown[]>('list', value));

/** The names in `a.b[0]`, or nothing if it is not such a path. */
function pathOf(expression: Expression): string[] | undefined {
  const node = expression as CoreExpression;
  if (node.type === 'Identifier') return [node.name];
  if (node.type !== 'MemberExpression' || (node.computed && node.property.type !== 'Literal'))
    return undefined;
  const start = pathOf(node.object);
  return start && [...start, String(node.computed ? node.property.value : node.property.name)];
}

/** The paths that an expression reads. It throws at anything that `evaluate` does not know. */
export function pathsIn(expression: Expression): string[][] {
  const node = expression as CoreExpression;
  const path = pathOf(node);
  if (path) return [path];
  if (node.type === 'Literal') return [];
  if (node.type === 'ArrayExpression')
    return node.elements.flatMap((element) => (element ? pathsIn(element) : []));
  if (node.type === 'ConditionalExpression')
    return [node.test, node.consequent, node.alternate].flatMap(pathsIn);
  if (node.type === 'UnaryExpression' && '!-'.includes(node.operator)) return pathsIn(node.argument);
  if (
    node.type === 'BinaryExpression' &&
    (OPERATORS.has(node.operator) || LAZY_OPERATORS.includes(node.operator))
  ) {
    return [node.left, node.right].flatMap(pathsIn);
  }
  if (node.type === 'CallExpression' && FUNCTIONS.has(String(node.callee.name))) {
    const count = TAKE_TWO.includes(String(node.callee.name)) ? 2 : 1;
    if (node.arguments.length === count) return node.arguments.flatMap(pathsIn);
    throw new Error(`${node.callee.name}() takes ${count} value(s)`);
  }
  const functions = [...FUNCTIONS.keys()].map((name) => `${name}()`);
  throw new Error(
    `use only paths, literals and ${['!', ...OPERATORS.keys(), ...LAZY_OPERATORS, '?:', ...functions].join(' ')}`,
  );
}

export function parseExpression(source: string): Expression {
  if (source.length > MAX_LENGTH) throw new Error(`an expression may have at most ${MAX_LENGTH} characters`);
  return jsep(source);
}

/** Its value, unless that is missing or null. */
const ifPresent = (expression: Expression, context: Context) => ifGiven(expression, context) ?? undefined;

/** Its value, which may be null, unless that is missing. */
export function ifGiven(expression: Expression, context: Context): unknown {
  try {
    return evaluate(expression, context);
  } catch (error) {
    if (error instanceof MissingValue) return undefined;
    throw error;
  }
}

/** Give it only what `pathsIn` has accepted. */
export function evaluate(expression: Expression, context: Context): unknown {
  const node = expression as CoreExpression;
  const of = (operand: Expression) => evaluate(operand, context);
  switch (node.type) {
    case 'Literal':
      return isLongInteger(node.raw) ? node.raw : node.value;
    case 'ArrayExpression':
      return node.elements.map((element) => element && of(element));
    case 'ConditionalExpression':
      return of(truth(of(node.test)) ? node.consequent : node.alternate);
    case 'UnaryExpression':
      return node.operator === '!'
        ? !truth(of(node.argument))
        : 0 - typed<number>('number', of(node.argument));
    case 'CallExpression':
      return FUNCTIONS.get(String(node.callee.name))?.(node.arguments, context);
    case 'BinaryExpression':
      if (node.operator === '&&') return truth(of(node.left)) && truth(of(node.right));
      if (node.operator === '||') return truth(of(node.left)) || truth(of(node.right));
      if (node.operator === '??') return ifPresent(node.left, context) ?? of(node.right);
      return OPERATORS.get(node.operator)?.(of(node.left), of(node.right));
    default:
      return valueAt(pathOf(node) ?? [], context.values);
  }
}

function valueAt(path: string[], values: JsonObject): unknown {
  return path.reduce<unknown>((value, key, at) => {
    if ((isObject(value) || Array.isArray(value)) && Object.hasOwn(value, key))
      return (value as JsonObject)[key];
    throw new MissingValue(`${path.slice(0, at + 1).join('.')} has no value`);
  }, values);
}
