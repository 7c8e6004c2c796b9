import { join } from 'node:path';
import { expect, it } from 'vitest';
import { lookalikes, OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { command, openAgent } from '../support/product.js';

const GOOD =
  'Sums up the sales of one region. Use for revenue questions about a period. Not for stock levels. Returns the total and its trend.';
const CHINESE =
  '查询某个区域在指定时间段内的销售汇总数据。适用于询问营收和业绩的场景，不适用于库存查询。返回销售总额和环比趋势。';
const rulesFor = async (skill, others = []) =>
  (
    await (
      await openAgent({ skills: [{ name: 'sales_get_summary', description: GOOD, ...skill }, ...others] })
    ).lint()
  )
    .filter(
      (finding) => !others.some(({ name }) => name === finding.skill) || finding.rule === 'confused-pair',
    )
    .map(({ rule }) => rule);

it('passes the bundled skills', async () => {
  expect(await (await openAgent()).lint()).toEqual([]);
});

it.each([
  [{}, []],
  [{ description: CHINESE }, []],
  [{ name: 'handle_data' }, ['name-vague']],
  [{ name: 'get_sls_rpt' }, ['name-abbreviated']],
  [{ name: 'sales_summary' }, ['name-not-verb-first']],
  [
    { description: 'Get sales summary.' },
    ['short', 'scope', 'triggers', 'exclusions', 'result'].map((part) => `description-${part}`),
  ],
  [{ description: GOOD.repeat(4) }, ['description-long']],
  [
    { parameters: { properties: { ids: { type: 'array' } } } },
    ['field-undescribed', 'schema-open', 'schema-refused'],
  ],
])('finds in %j: %j', async (skill, rules) => {
  expect(await rulesFor(skill)).toEqual(rules);
});

it('finds twins, and examples that belong elsewhere', async () => {
  expect(await rulesFor({}, [{ name: 'sales_fetch_summary', description: GOOD }, ...OFFICE])).toEqual([
    'confused-pair',
  ]);
  expect(await rulesFor({ examples: ['play some jazz', 'will it rain'] }, OFFICE)).toEqual([
    'examples-unreached',
  ]);
});

it('stays short on a large catalog, and gives places', async () => {
  const cwd = folder({
    'skills/all.jsonl': lookalikes(300)
      .map((tool) => JSON.stringify(tool))
      .join('\n'),
  });
  const { stdout, code } = await command(['lint'], { cwd });
  expect([code, stdout.split('\n').length < 80]).toEqual([1, true]);
  expect(stdout).toContain('all.jsonl:2  delete_invoice_crm');
});

it('fails on what was left out, and refuses a rule that it does not have', async () => {
  const cwd = folder({
    'skills/a.json': [
      { name: 'sales_get_summary', description: GOOD },
      { name: 'odd', input_schema: '{}' },
    ],
  });
  const { code, stdout } = await command(['lint', '--json', '--skill', 'odd'], { cwd });
  expect([code, JSON.parse(stdout).findings]).toMatchObject([
    1,
    [{ rule: 'tool-skipped', skill: 'odd', place: join('skills', 'a.json:6') }],
  ]);
  expect((await command(['lint', '--ignore', 'tool-skipped'], { cwd })).code).toBe(0);
  expect(await command(['lint', '--ignore', 'tool-skiped'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "tool-skipped"'),
  });
});
