import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { type } from 'arktype';
import { toolDefinition } from 'skill-router';
import * as v from 'valibot';
import { expect, it, vi } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import { z as old } from 'zod/v3';
import { openAgent } from '../support/product.js';

const isKind = (text) => text !== 'rude';
const shout = (text) => text.toUpperCase();
const valibot = v.objectAsync({
  text: v.pipeAsync(
    v.string(),
    v.checkAsync(async (text) => isKind(text)),
    v.transform(shout),
  ),
  n: v.optional(v.number(), 1),
});

it.each(
  Object.entries({
    zod: z.object({
      text: z
        .string()
        .refine(async (text) => isKind(text))
        .transform(shout),
      n: z.number().default(1),
    }),
    mini: mini.object({
      text: mini.pipe(mini.string().check(mini.refine(isKind)), mini.transform(shout)),
      n: mini._default(mini.number(), 1),
    }),
    valibot,
    wrapped: toStandardJsonSchema(valibot),
    arktype: type({ text: type('string').narrow(isKind).pipe(shout), n: 'number = 1' }),
  }).map(([library, parameters]) => ({ library, parameters })),
)('shows, checks and applies a schema of $library', async ({ parameters }) => {
  const approve = vi.fn(() => true);
  const skill = { name: 'say', parameters, confirm: true, run: (args) => args };
  const agent = await openAgent({ skills: [skill], approve });
  const call = (args, requestId) => agent.dispatch({ name: 'say', arguments: args, requestId });

  expect(toolDefinition(skill, 'mcp').inputSchema).toMatchObject({
    properties: { text: { type: 'string' } },
    required: ['text'],
  });
  for (const args of [{ text: 'rude' }, {}, { text: 'hi', m: 1 }])
    expect((await call(args, 'r')).error.code).toBe('invalid_arguments');
  expect(approve).not.toHaveBeenCalled();
  expect((await call({ text: 'hi' }, 'r')).debug.data).toEqual({ text: 'HI', n: 1 });
  expect((await call({ text: 'hi', n: '3' })).debug.data.n).toBe(3);
});

it('runs what was approved, in the schema’s types, and answers a retry from the record', async () => {
  const taken = new Set();
  const parameters = z.object({
    name: z.string().refine(async (name) => !taken.has(name)),
    day: z.coerce.date(),
    id: z.string().default(randomUUID),
  });
  const run = vi.fn(({ name }) => taken.add(name).size);
  const agent = await openAgent({ skills: [{ name: 'join', parameters, confirm: true, run }] });
  const request = {
    name: 'join',
    arguments: { name: 'a', day: '2025-01-02' },
    requestId: 'r',
    sessionId: 's',
  };
  const waiting = await agent.dispatch(request);
  await agent.decide(waiting.approvalId, { approve: true });

  expect((await agent.dispatch(request)).status).toBe('ok');
  expect(run.mock.calls.map(([args]) => args)).toEqual([
    { name: 'a', day: new Date('2025-01-02'), id: waiting.arguments.id },
  ]);
});

it('gives the schema’s output to effect, and checks a result against output', async () => {
  const skill = {
    name: 'act',
    parameters: z.object({ action: z.string().toLowerCase().default('list') }),
    output: z.object({ done: z.string().refine((done) => done !== 'fail') }),
    effect: ({ action }) => (action === 'drop' ? 'write' : 'read'),
    run: ({ action }) => ({ done: action, internal: 1 }),
  };
  const agent = await openAgent({ skills: [skill] });
  const call = (action) => agent.dispatch({ name: 'act', arguments: { action } });
  expect(await call('DROP')).toMatchObject({ operation: 'write', summary: '{"done":"drop"}' });
  expect((await call()).operation).toBe('read');
  expect((await call('fail')).error.code).toBe('invalid_output');
});

it('says what to do with a schema that no model can be shown', async () => {
  const open = (parameters) => openAgent({ skills: [{ name: 'a', parameters }] });
  await expect(open(old.object({}))).rejects.toThrow('Use Zod 4');
  await expect(open(z.custom())).rejects.toThrow('an object of named fields');
});

it('runs the typed examples', async () => {
  const agent = await openAgent({ skills: resolve('examples/typed-skills.ts') });
  const call = async (name, args) => (await agent.dispatch({ name, arguments: args })).summary;
  expect(await call('plan_stay', { from: '2025-01-31' })).toBe('Until 2025/02/01.');
  expect(await call('count_words', { text: 'a b' })).toBe('2 words.');
  expect(await call('repeat_text', { text: 'a' })).toBe('aa');
});
