import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { folder } from '../support/files.js';
import { command, openAgent } from '../support/product.js';
import { calling, scriptedLlm } from '../support/stand-ins.js';

const parameters = { properties: { n: { type: 'integer' }, password: { type: 'string' } } };

it('records a whole request, without its secrets, in files for their owner alone', async () => {
  vi.stubEnv('CRM_TOKEN', 'a-secret-of-the-environment');
  const run = () => Promise.reject(new Error(`refused ${process.env.CRM_TOKEN}`));
  const server = await scriptedLlm(calling(['login', '{"n": "1", "password": "hunter2"}']), 'Sorry.');
  const dataDir = join(folder(), 'data');
  const agent = await openAgent({ skills: [{ name: 'login', parameters, run }], llm: server.llm, dataDir });
  const { requestId } = await agent.chat({ message: 'log in' });

  const { events } = await agent.trace(requestId);
  expect(events.map(({ type }) => type)).toEqual(['request', 'route', 'llm', 'call', 'llm', 'response']);
  expect(events[2].request).toEqual(server.requests[0].body);
  expect(events[3]).toMatchObject({
    raw: expect.stringContaining('"n": "1"'),
    arguments: { n: 1 },
    stack: expect.stringContaining('trace.test'),
  });
  expect(JSON.stringify(events)).not.toMatch(/hunter2|a-secret/);
  await expect(agent.trace(requestId, { name: 'other' })).rejects.toThrow('no trace');
  for (const file of ['.', ...readdirSync(dataDir)])
    expect(statSync(join(dataDir, file)).mode & 0o077).toBe(0);
});

it('replays on today’s skills, with no LLM and no writes', async () => {
  const pay = vi.fn();
  const skillsAt = (price) => [
    { name: 'price', effect: 'read', run: () => price },
    { name: 'pay', run: pay },
  ];
  const server = await scriptedLlm(calling(['price', {}], ['pay', {}]), 'Paid.');
  const dataDir = folder();
  const { requestId } = await (await openAgent({ skills: skillsAt(5), llm: server.llm, dataDir })).chat({
    message: 'buy it',
  });

  const replayAt = async (price) =>
    (await (await openAgent({ skills: skillsAt(price), dataDir })).replay(requestId)).differences;
  expect(await replayAt(5)).toEqual([]);
  expect(await replayAt(6)).toEqual([{ where: '1.1 price', field: 'result', recorded: '5', now: '6' }]);
  expect(pay).toHaveBeenCalledOnce();
});

it('prints a timeline, and logs a stack as JSON', async () => {
  const cwd = folder({ 'skills/a.js': 'export default { name: "a", run() { throw new Error("boom"); } };' });
  const { stderr } = await command(['call', 'a', '--request-id', 'r'], { cwd });
  expect(JSON.parse(stderr.match(/^\{.*/m)[0])).toMatchObject({
    requestId: 'r',
    stack: expect.stringContaining('a.js'),
  });
  expect((await command(['trace', 'r'], { cwd })).stdout).toMatch(
    /ms {2}request .*\n.*ms {2}call +a .*skill_execution_failed/,
  );
});
