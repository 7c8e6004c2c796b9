import { defineSkill, SkillError } from 'skill-router';
import { periodField, periodSchema, readPeriod } from './_shared/period.js';
import { DEPARTMENTS, PRODUCTS, REGIONS, SAMPLE_NOTICE, salesOn } from './_shared/sample-business.js';

const DAY_MS = 86_400_000;
const MAX_DAYS = 3700;

export default defineSkill({
  name: 'query_sales',
  description:
    'Looks up sales revenue and units sold in a period, by department, region or product. Use for how much was ' +
    'sold or earned. Not for stock levels, sales advice or writing reports. Returns totals and a breakdown.',
  examples: [
    'what were our sales last week',
    'revenue by region for March',
    'which product sold best this year',
    'how much money did we make yesterday',
    'how is team 2 doing against its numbers this quarter',
    '查一下销售一部上周的销售额',
    '今年哪个产品卖得最好',
    '这个季度的营收和业绩怎么样',
    '昨天华南卖出去多少台',
  ],
  notFor: [
    'how do I become a better salesperson',
    'give me some sales tips',
    'advice on selling more',
    '销售有什么技巧',
  ],
  parameters: {
    type: 'object',
    properties: {
      period: { ...periodField, default: 'last week' },
      department: { type: 'string', description: 'Its name, such as "Sales Team 1" or "销售一部".' },
      region: { type: 'string', description: 'North, East or South.' },
      product: { type: 'string', description: 'Its name or code.' },
      groupBy: {
        type: 'string',
        enum: ['department', 'region', 'product'],
        default: 'department',
        description: 'The breakdown.',
      },
    },
    additionalProperties: false,
  },
  translate: { department: DEPARTMENTS, region: REGIONS, product: PRODUCTS },
  output: {
    type: 'object',
    properties: {
      notice: { type: 'string' },
      period: periodSchema,
      complete: { type: 'boolean', description: 'Whether the period is over.' },
      revenue: { type: 'number' },
      units: { type: 'integer' },
      breakdown: { type: 'array', items: { type: 'string' } },
    },
  },
  effect: 'read',
  mock: {
    notice: SAMPLE_NOTICE,
    period: { from: '2025-01-06', to: '2025-01-12' },
    complete: true,
    revenue: 250,
    units: 10,
    breakdown: ['Sales Team 1: $250, 10 units'],
  },
  async run({ period: said = 'last week', groupBy = 'department', ...filters }, { timeZone }) {
    const period = await readPeriod(said, timeZone);
    const { to: today } = await readPeriod('today', timeZone);
    const start = Date.parse(period.from);
    const length = (Math.min(Date.parse(period.to), Date.parse(today)) - start) / DAY_MS + 1;
    if (length > MAX_DAYS) throw new SkillError('Ask for ten years at most.');

    const rows = Array.from({ length }, (_, day) =>
      salesOn(new Date(start + day * DAY_MS).toISOString().slice(0, 10)),
    )
      .flat()
      .filter((row) =>
        (['department', 'region', 'product'] as const).every(
          (field) => !filters[field] || row[field].code === filters[field],
        ),
      );
    const total = (of: typeof rows) => ({
      revenue: of.reduce((sum, row) => sum + row.revenue, 0),
      units: of.reduce((sum, row) => sum + row.units, 0),
    });
    const breakdown = [...new Set(rows.map((row) => row[groupBy]))]
      .map((group) => ({ name: group.names[0], ...total(rows.filter((row) => row[groupBy] === group)) }))
      .sort((a, b) => b.revenue - a.revenue)
      .map(({ name, revenue, units }) => `${name}: $${revenue}, ${units} units`);
    return { notice: SAMPLE_NOTICE, period, complete: period.to < today, ...total(rows), breakdown };
  },
  summarize: ({ notice, period, complete, revenue, units, breakdown }) =>
    [
      notice,
      `${period.from} to ${period.to}${complete ? '' : ', so far'}: $${revenue}, ${units} units`,
      ...breakdown,
    ].join('\n'),
});
