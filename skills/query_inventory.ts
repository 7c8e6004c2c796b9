import { defineSkill } from 'skill-router';
import { PRODUCTS, SAMPLE_NOTICE } from './_shared/sample-business.js';

export default defineSkill({
  name: 'query_inventory',
  description:
    'Looks up inventory: how many of a product are in stock, and what is running low. Use for what is left in ' +
    'the warehouse. Not for what was sold. Returns quantities and what needs reordering.',
  examples: [
    'how many keyboards are in stock',
    'do we have any monitors left',
    'what is running low and needs reordering',
    'are office chairs available or sold out',
    '机械键盘还有多少库存',
    '仓库里显示器还有货吗',
    '哪些商品缺货，需要补货了',
    '耳机还剩几件',
  ],
  parameters: {
    type: 'object',
    properties: {
      product: { type: 'string', description: 'Its name or code. Leave it out for all.' },
      onlyLow: { type: 'boolean', default: false, description: 'Only what is below its reorder level.' },
    },
    additionalProperties: false,
  },
  translate: { product: PRODUCTS },
  output: {
    type: 'object',
    properties: {
      notice: { type: 'string' },
      items: { type: 'array' },
      warnings: { type: 'array', items: { type: 'string' } },
    },
  },
  effect: 'read',
  mock: {
    notice: SAMPLE_NOTICE,
    items: [{ code: 'P100', name: 'Wireless mouse', inStock: 340, isLow: false }],
    warnings: [],
  },
  run({ product, onlyLow }) {
    const items = PRODUCTS.filter(({ code }) => !product || code === product)
      .map(({ code, names, inStock, reorderAt }) => ({
        code,
        name: names[0],
        inStock,
        isLow: inStock < reorderAt,
      }))
      .filter(({ isLow }) => isLow || !onlyLow);
    const warnings = items
      .filter(({ isLow }) => isLow)
      .map(({ name, inStock }) => `${name} is low: ${inStock} left`);
    return { notice: SAMPLE_NOTICE, items, warnings };
  },
  summarize: ({ notice, items }) =>
    [
      notice,
      items.map(({ name, inStock, isLow }) => `${name}: ${inStock}${isLow ? ' (low)' : ''}`).join('\n') ||
        'Nothing is low.',
    ].join('\n'),
});
