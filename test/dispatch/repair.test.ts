import * as fc from 'fast-check';
import { createAgent } from 'skill-router';
import { afterAll, expect, it } from 'vitest';
import { lastingFolder } from '../support/files.js';

const properties = {
  text: { type: 'string' },
  count: { type: 'integer' },
  flag: { type: 'boolean' },
  size: { enum: ['Small', 'Large'] },
  day: { type: 'string', format: 'date' },
  at: { type: 'string', format: 'date-time' },
  tags: { type: 'array', items: { type: 'string' } },
  inner: { type: 'object', properties: { dryRun: { type: 'boolean' } } },
};
const echo = (name, parameters) => ({ name, parameters, effect: 'none', run: (args) => args });
const skills = [
  echo('echo', { properties }),
  echo('defaults', {
    properties: { a: { type: 'integer', default: 5 }, b: { type: 'string', default: null } },
    required: ['a'],
  }),
  echo('open', { properties: {}, additionalProperties: true }),
];
const agent = await createAgent({ skills, dataDir: lastingFolder(), timeZone: 'Asia/Shanghai' });
afterAll(() => agent.close());
const call = (args, name = 'echo') => agent.dispatch({ name, arguments: args });

it.each([
  ['```json\n{"text": "a ``` b"}\n```', { text: 'a ``` b' }],
  ["{'text': 'http://x', /* why */ count: 3, // end\n}", { text: 'http://x', count: 3 }],
  ['{"flag": True, "text": "None"', { flag: true, text: 'None' }],
  ['{"tags": ["a"]', { tags: ['a'] }],
  [
    { count: '3', flag: 'false', size: 'large', text: null },
    { count: 3, flag: false, size: 'Large' },
  ],
  [{ day: '2025年1月1日' }, { day: '2025-01-01' }],
  [{ day: '25/12/2025' }, { day: '2025-12-25' }],
  [{ at: '2025-01-01 9:30' }, { at: '2025-01-01T09:30:00+08:00' }],
  [{ tags: 'one' }, { tags: ['one'] }],
])('repairs %j', async (raw, expected) => {
  expect((await call(raw)).debug?.data).toEqual(expected);
});

it.each([
  '{"text": "cut of',
  '{"count": 12',
  '{"tags": ["a", "b"',
  '{"text": "a",',
  '{"text": "C:\\data"}',
  '{"text": "a"} {"text": "b"}',
  { day: '03/04/2025' },
  { day: '2025年2月30日' },
  { count: '' },
  { count: '12345678901234567890' },
])('does not guess at %j', async (raw) => {
  expect((await call(raw)).status).toBe('error');
});

it('applies defaults, and allows more fields only where the schema says so', async () => {
  expect((await call({}, 'defaults')).debug.data).toEqual({ a: 5 });
  expect((await call({ any: 1 }, 'open')).debug.data).toEqual({ any: 1 });
});

it('reports all faults at once, with what came and what is allowed', async () => {
  const { message } = (await call({ size: 'huge', count: 1.5, inner: { dry_run: true } })).error;
  for (const part of [
    'Did you mean "dryRun"?',
    '"Small", "Large", but got "huge"',
    '"count" must be integer',
  ])
    expect(message).toContain(part);
});

const valid = fc.record(
  {
    text: fc.string({ unit: 'binary' }),
    count: fc.integer(),
    tags: fc.array(fc.string()),
    flag: fc.boolean(),
  },
  { requiredKeys: ['text'], noNullPrototype: true },
);

it('reads valid arguments the same however they are wrapped', async () => {
  const wrappings = [
    (json) => `\`\`\`json\n${json}\n\`\`\``,
    (json) => `${json.slice(0, -1)},}`,
    (json) => `/* } */ ${json}`,
    JSON.stringify,
  ];
  const holds = async (args, wrap) => {
    expect((await call(wrap(JSON.stringify(args)))).debug?.data).toEqual(args);
  };
  await fc.assert(fc.asyncProperty(valid, fc.constantFrom(...wrappings), holds), { seed: 1, numRuns: 300 });
});

it('never yields a changed value from arguments that were cut off', async () => {
  const holds = async (args, cut) => {
    const json = JSON.stringify(args);
    const { debug } = await call(json.slice(0, 1 + (cut % json.length)));
    for (const [field, value] of Object.entries(debug?.data ?? {})) expect(value).toEqual(args[field]);
  };
  await fc.assert(fc.asyncProperty(valid, fc.nat(), holds), { seed: 1, numRuns: 1000 });
});
