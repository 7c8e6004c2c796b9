import { join } from 'node:path';
import * as fc from 'fast-check';
import { createAgent, SkillRouterError } from 'skill-router';
import { afterAll, expect, it } from 'vitest';
import { loadSkills } from '../src/catalog/load.js';
import { parseYaml } from '../src/common/data-file.js';
import { parseExactly, stringifyExactly } from '../src/common/exact-json.js';
import { Redactor } from '../src/common/redact.js';
import { readCases } from '../src/quality/cases.js';
import { checkWorkflow } from '../src/workflow/check.js';
import { folder, lastingFolder, writeFiles } from './support/files.js';
import { BUNDLED } from './support/product.js';

const agent = await createAgent({ skills: BUNDLED, dataDir: lastingFolder(), logLevel: 'silent' });
afterAll(() => agent.close());

const PIECES = [
  ...'{}[]()"\'\\,:;.$?!-+*/^#|<=&\n\t\0 19a周',
  '${',
  '```',
  '---\n',
  '/*',
  'input',
  'exists(',
  'password',
  'name: ',
  '__proto__',
  'last week',
  '\ud800',
];
const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 25 }).map((pieces) => pieces.join(''));
const forAll = (values, holds, numRuns = 500) =>
  fc.assert(fc.asyncProperty(values, holds), { seed: 1, numRuns });

it('gives a result for any arguments', () =>
  forAll(fc.tuple(noise, fc.jsonValue()), async ([text, value]) => {
    const calls = [
      ['get_current_time', text],
      ['calculate_expression', { expression: text }],
      ['query_sales', { period: text, region: value }],
      ['convert_units', { value: 1, from: text, to: 'm' }],
    ];
    for (const [name, args] of calls)
      expect((await agent.dispatch({ name, arguments: args })).summary).not.toMatch(
        /Cannot read|is not a function/,
      );
  }));

it('routes any request with any history', () =>
  forAll(
    fc.tuple(
      noise,
      fc.array(
        fc.record({
          role: fc.constantFrom('user', 'assistant'),
          content: fc.oneof(noise, fc.jsonValue()),
          tool_calls: fc.jsonValue(),
        }),
      ),
    ),
    async ([text, history]) => {
      const { candidates, confidence, degraded } = await agent.route({
        query: `x${text}`,
        history,
        explain: true,
      });
      expect([candidates.length >= 3, confidence >= 0 && confidence <= 1, degraded]).toEqual([
        true,
        true,
        undefined,
      ]);
    },
    100,
  ));

it('checks any expression without throwing', () =>
  forAll(noise, async (text) => {
    const steps = [{ if: text, then: [{ skill: 'manage_todos', arguments: { content: text } }] }];
    const { faults } = checkWorkflow(parseYaml(JSON.stringify({ steps }), 'f')[0], {
      find: (name) => agent.router.catalog.find(name),
      names: () => [],
    });
    expect(faults.join()).toMatch(/^f:1: /);
  }));

it('reads any SKILL.md, and any CSV or says where it is wrong', () => {
  const root = folder();
  return forAll(
    noise,
    async (text) => {
      writeFiles(root, { 'a/SKILL.md': `---\n${text}\n---\n`, 'c.csv': `query,expected\n${text}` });
      expect(await loadSkills(join(root, 'a'))).toHaveLength(1);
      await readCases(join(root, 'c.csv')).catch((error) =>
        expect(error).toMatchObject({
          name: SkillRouterError.name,
          message: expect.stringContaining('c.csv'),
        }),
      );
    },
    200,
  );
});

it('keeps JSON whole through the proxy’s parser and the redactor', () =>
  forAll(fc.tuple(fc.jsonValue(), noise, fc.bigInt()), async ([value, text, big]) => {
    const json = `[${JSON.stringify([value, text])},${big}]`;
    expect(stringifyExactly(parseExactly(json))).toBe(json);
    expect(JSON.parse(new Redactor().json([value, text]))).toHaveLength(2);
  }));
