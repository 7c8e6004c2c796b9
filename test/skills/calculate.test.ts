import { createAgent } from 'skill-router';
import { afterAll, expect, it } from 'vitest';
import { lastingFolder } from '../support/files.js';
import { BUNDLED } from '../support/product.js';

const agent = await createAgent({ skills: BUNDLED, dataDir: lastingFolder() });
afterAll(() => agent.close());
const calculate = (expression) => agent.dispatch({ name: 'calculate_expression', arguments: { expression } });

it.each([
  ['0.1 + 0.2', '0.3'],
  ['1 / 3 * 3', '1'],
  ['-2^2', '-4'],
  ['(-2)^2', '4'],
  ['8/-2^2', '-2'],
  ['2**3**2', '512'],
  ['200 * 15%', '30'],
  ['17 % 5', '2'],
  ['（３＋４）×２²', '28'],
  ['round(sqrt (2), 3) + sin(pi)', '1.414'],
  ['9007199254740993 + 2', '9007199254740995'],
])('%s is %s', async (expression, exact) => {
  expect((await calculate(expression)).debug.data.exact).toBe(exact);
});

it.each([
  '1/0',
  '9^9^9^9',
  'sqrt(-1)',
  'process.exit(1)',
  'constructor',
  '1,000 + 1',
  '2 +',
  'sqrt(1, 2)',
  '',
])('refuses %j', async (expression) => {
  expect((await calculate(expression)).status).toBe('error');
});
