import { Decimal } from 'decimal.js';
import jsep, { type CoreExpression, type Expression } from 'jsep';
import { defineSkill, SkillError } from 'skill-router';

// Decimal arithmetic makes 0.1 + 0.2 exactly 0.3. Its bounded precision and range keep 9^9^9^9 quick.
const Exact = Decimal.clone({ precision: 50, maxE: 1000, minE: -1000 });
const DIGITS_SHOWN = 40;

type Operation = (...values: Decimal[]) => Decimal;

const OPERATIONS = new Map<string, Operation>([
  ['+', (a, b) => (b ? a.plus(b) : a)],
  ['-', (a, b) => (b ? a.minus(b) : a.neg())],
  ['*', (a, b) => a.times(b)],
  ['/', (a, b) => a.div(b)],
  ['%', (a, b) => a.mod(b)],
  ['^', (a, b) => a.pow(b)],
  ['pow', (a, b) => a.pow(b)],
  ['group', (a) => a],
  ['pi', () => Exact.acos(-1)],
  ['e', () => Exact.exp(1)],
  ['min', (...values) => Exact.min(...values)],
  ['max', (...values) => Exact.max(...values)],
  ['round', (a, ...[places]) => a.toDecimalPlaces(places?.toNumber() ?? 0)],
  ['log', (a, ...[base]) => a.log(base ?? 10)],
  ['log10', (a) => a.log(10)],
  ['log2', (a) => a.log(2)],
  ...(['sqrt', 'cbrt', 'abs', 'floor', 'ceil', 'ln'] as const).map(unary),
  // Rounded, so that sin(pi) is 0, and bounded, because their cost grows with the argument.
  ...(['exp', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan'] as const).map((name): [string, Operation] => [
    name,
    (a) => (a.abs().gt(1e6) ? new Exact(Number.NaN) : a[name]().toDecimalPlaces(name === 'exp' ? 1000 : 45)),
  ]),
]);

function unary(name: 'sqrt' | 'cbrt' | 'abs' | 'floor' | 'ceil' | 'ln'): [string, Operation] {
  return [name, (a) => a[name]()];
}

jsep.addBinaryOp('^', 11, true);

function apply(name: string, operands: Expression[]): Decimal {
  const operation = OPERATIONS.get(name.toLowerCase());
  if (!operation) throw new SkillError(`"${name}" is unknown. Use: ${[...OPERATIONS.keys()].join(' ')}`);
  const isVariadic = ['+', '-', 'min', 'max', 'round', 'log'].includes(name.toLowerCase());
  if (isVariadic ? operands.length === 0 : operands.length !== operation.length) {
    throw new SkillError(`"${name}" was given the wrong number of values.`);
  }
  const result = operation(...operands.map(evaluate));
  if (!result.isFinite())
    throw new SkillError(`"${name}" has no result here: a division by zero, or a value out of range.`);
  return result;
}

function evaluate(expression: Expression): Decimal {
  const node = expression as CoreExpression;
  if (node.type === 'Literal' && typeof node.value === 'number') return new Exact(node.raw);
  if (node.type === 'Identifier') return apply(node.name, []);
  if (node.type === 'UnaryExpression') return apply(node.operator, [node.argument]);
  if (node.type === 'BinaryExpression') {
    const base = node.left as CoreExpression;
    if (node.operator !== '^' || base.type !== 'UnaryExpression')
      return apply(node.operator, [node.left, node.right]);
    return apply(base.operator, [{ ...node, left: base.argument }]);
  }
  if (node.type === 'CallExpression') return apply(String(node.callee.name), node.arguments);
  throw new SkillError(
    'That is not one arithmetic expression. Write every operator, and no thousands separators.',
  );
}

/** Everyday notation, rewritten for the parser. */
function standardise(expression: string): string {
  return (
    expression
      .replace(/[⁰¹²³⁴-⁹]+/g, '^$&')
      .normalize('NFKC')
      .replace(/[×·]/g, '*')
      .replaceAll('÷', '/')
      .replaceAll('−', '-')
      .replaceAll('π', 'pi')
      .replaceAll('**', '^')
      .replace(/([\d.]+)%(?!\s*[\w.(])/g, '($1/100)')
      // The parser drops brackets, and would leave -2^2 and (-2)^2 alike.
      .replace(/(?<!\w\s*)\(/g, 'group(')
  );
}

function parse(expression: string): Expression {
  try {
    return jsep(standardise(expression));
  } catch (error) {
    throw new SkillError((error as Error).message, { hint: 'Mend the expression, and call again.' });
  }
}

export default defineSkill({
  name: 'calculate_expression',
  description:
    'Evaluates an arithmetic expression exactly. Use for any calculation: sums, totals, percentages, discounts, ' +
    'interest, averages, powers and roots. Not for converting units or looking up figures. Returns the number.',
  examples: [
    'what is 17 times 243',
    'split a 186 dollar bill between 4 people with an 18% tip',
    'how much is 30 percent off 250',
    'work out the square root of 1764 plus 9',
    'what will 5000 grow to at 3% interest over ten years',
    '75 items at 4.20 each comes to what total',
    'average of 12, 18 and 33',
    '每件 30 元，买 200 件一共多少钱',
    '算一下 356 乘以 48 等于多少',
    '五个人吃了 620 块，平均每人多少钱',
    '一千二打七折是多少',
    '从 80 涨到 96，涨幅是百分之几',
  ],
  notFor: ['how many kilometres is 12 miles', '三斤是多少克'],
  parameters: {
    type: 'object',
    properties: {
      expression: {
        type: 'string',
        maxLength: 1000,
        description:
          'Such as "(120 * 15%) + sqrt(16) ^ 2". Angles are in radians; log is base 10, ln natural.',
      },
    },
    required: ['expression'],
    additionalProperties: false,
  },
  effect: 'none',
  mock: { expression: '1 + 1', result: 2, exact: '2' },
  run({ expression }) {
    const value = evaluate(parse(expression)).toSignificantDigits(DIGITS_SHOWN);
    if (!Number.isFinite(value.toNumber())) throw new SkillError('The result is out of range.');
    return {
      expression,
      result: value.toNumber(),
      exact: Math.abs(value.e) < DIGITS_SHOWN ? value.toFixed() : `${value}`,
    };
  },
  summarize: ({ expression, exact }) => `${exact} (${expression})`,
});
