import { defineSkill } from 'skill-router';
import { CUSTOMERS, SAMPLE_NOTICE } from './_shared/sample-business.js';

export default defineSkill({
  name: 'search_customers',
  description:
    'Searches the CRM for customers by name, city or tier. Use to find a client’s record or contact details. ' +
    'Not for writing to them or for sales figures. Returns the matching customers.',
  examples: [
    'find the customer Sample Logistics',
    'what contact details do we have for this client',
    'which of our accounts are in Shanghai',
    'is that company already a customer of ours',
    'pull up their phone number and email address',
    'who is our contact at that firm',
    '搜索客户示例贸易',
    '这家公司的联系方式和邮箱地址是什么',
    '我们在深圳有哪些客户',
  ],
  parameters: {
    type: 'object',
    properties: {
      query: {
        type: 'string',
        minLength: 1,
        maxLength: 200,
        description: 'Part of a name, city, address or tier.',
      },
    },
    required: ['query'],
    additionalProperties: false,
  },
  output: { type: 'object', properties: { notice: { type: 'string' }, customers: { type: 'array' } } },
  effect: 'read',
  mock: { notice: SAMPLE_NOTICE, customers: CUSTOMERS.slice(0, 1) },
  run({ query }) {
    const words = query.toLowerCase().split(/\s+/);
    const customers = CUSTOMERS.filter((customer) =>
      words.every((word) => Object.values(customer).join(' ').toLowerCase().includes(word)),
    );
    return { notice: SAMPLE_NOTICE, customers };
  },
  summarize: ({ notice, customers }) =>
    [
      notice,
      customers.map((customer) => Object.values(customer).join(', ')).join('\n') || 'No customer matches.',
    ].join('\n'),
});
