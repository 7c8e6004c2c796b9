import { createApp } from 'skill-router';
import { expect, it } from 'vitest';
import { openAgent, post } from '../support/product.js';

const row = { properties: { id: { type: 'integer' }, code: { type: 'string', pattern: '^(?!x)\\w+$' } } };
const parameters = {
  properties: { rows: { type: 'array', items: row, uniqueItems: true }, text: { type: 'string' } },
};
const skills = [{ name: 'load', parameters, effect: 'read', run: ({ rows, text }) => (rows ?? text).length }];

async function service() {
  const agent = await openAgent({ skills });
  const app = createApp(agent);
  const send = (path, body) => post(app.request, path, body);
  return {
    agent,
    app,
    send,
    load: async (args) => (await send('/dispatch', { name: 'load', arguments: args })).body,
  };
}

it('refuses JSON of too many parts, by any route', async () => {
  const { app, load } = await service();
  const values = `[${'1,'.repeat(1_500_000)}1]`;
  const fields = `{${'"a":1,'.repeat(160_000)}"a":1}`;
  for (const path of ['/route', '/mcp']) {
    for (const body of [values, fields, `[${'[],'.repeat(500_000)}1]`])
      expect((await app.request(path, { method: 'POST', body })).status).toBe(413);
  }
  expect((await load(`{"rows": ${values}}`)).error.message).toContain('too large');
  expect((await load(`{text: '${'a'.repeat(600_000)}'}`)).error.message).toContain('too long to be mended');
});

it('looks for one fault in a large value', async () => {
  const { send, load } = await service();
  const { body } = await send('/route', { query: 'a', history: Array(5000).fill(1) });
  expect(body.error.message).toBe('"history.0" must be object, but got 1.');
  expect((await load({ rows: Array(5000).fill({ id: 'a' }) })).error.message).toBe(
    '"rows.0.id" must be integer, but got "a".',
  );
  expect((await load({ rows: Array(5000).fill({ id: 1 }) })).error.message).toContain('duplicate');
});

it('takes 100,000 rows and a long text, and traces their start', async () => {
  const { agent, load } = await service();
  const rows = Array.from({ length: 100_000 }, (_, id) => ({ id: String(id), code: 'a' }));
  const { summary, requestId } = await load({ rows });
  expect(summary).toBe('100000');
  const { events } = await agent.trace(requestId);
  expect(events[1]).toMatchObject({ status: 'ok', summary });
  expect(events[1].raw.rows.at(-1)).toBe('[left out]');
  expect((await load(`\`\`\`json\n{"text": "${'\\n'.repeat(2e6)}"}\n\`\`\``)).summary).toBe('2000000');
});
