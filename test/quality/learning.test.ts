import { createApp } from 'skill-router';
import { expect, it } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { command, eventually, names, openAgent, post, startService } from '../support/product.js';

const jargon = { query: 'ship the purple folder to Ann' };

it('takes feedback at once, keeps it, lists it and forgets it', async () => {
  const options = { skills: OFFICE, dataDir: folder() };
  const agent = await openAgent(options);
  const { request } = createApp(agent);
  expect(names(await agent.route(jargon))[0]).not.toBe('translate_text');

  const { body: lesson } = await post(request, '/feedback', {
    query: 'ship the purple folder',
    skill: 'translate_text',
  });
  expect(names(await agent.route(jargon))[0]).toBe('translate_text');
  await agent.reload();
  expect(names(await agent.route(jargon))[0]).toBe('translate_text');
  expect(names(await (await openAgent(options)).route(jargon))[0]).toBe('translate_text');
  expect(await (await request('/feedback')).json()).toEqual({ feedback: [lesson] });

  expect((await request(`/feedback/${lesson.id}`, { method: 'DELETE' })).status).toBe(200);
  expect(names(await agent.route(jargon))[0]).not.toBe('translate_text');
  expect(
    (await post(request, '/feedback', { query: 'x', skill: 'send_emial' })).body.error.message,
  ).toContain('"send_email"');
});

it('has a running service take up what the command teaches', async () => {
  const cwd = folder({ 'skills/tools.json': OFFICE });
  const service = await startService([], { cwd });
  await command(['teach', 'set_alarm', jargon.query], { cwd });
  await eventually(async () =>
    expect(names((await service.post('/route', jargon)).body)[0]).toBe('set_alarm'),
  );
  expect((await command(['teach', '--list'], { cwd })).stdout).toContain(jargon.query);
});
