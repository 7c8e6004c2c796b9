import { expect, it, vi } from 'vitest';
import { openAgent } from '../support/product.js';

const parameters = { type: 'dict', properties: { n: { type: 'int' } }, required: ['n'] };

it('wraps a result, generating the ids', async () => {
  const agent = await openAgent({ skills: [{ name: 'double', parameters, run: ({ n }) => ({ n: 2 * n }) }] });
  expect(await agent.dispatch({ name: 'double', arguments: '{"n": 2}' })).toEqual({
    skill: 'double',
    operation: 'write',
    status: 'ok',
    summary: '{"n":4}',
    debug: { data: { n: 4 } },
    sessionId: expect.any(String),
    requestId: expect.any(String),
  });
});

it.each([
  ['skill_not_found', { name: 'other' }],
  ['invalid_intent_format', { name: 'a', arguments: '[1]' }],
  ['invalid_arguments', { name: 'a', arguments: { n: 'many' } }],
  ['approval_required', { name: 'guarded' }],
  ['skill_execution_failed', { name: 'definition' }],
])('returns %s as data, and runs nothing', async (code, call) => {
  const run = vi.fn();
  const skills = [
    { name: 'a', parameters, run },
    { name: 'guarded', confirm: true, run },
    { name: 'definition' },
  ];
  expect(await (await openAgent({ skills })).dispatch(call)).toMatchObject({
    status: 'error',
    error: { code },
  });
  expect(run).not.toHaveBeenCalled();
});
