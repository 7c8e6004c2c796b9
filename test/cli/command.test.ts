import { expect, it } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { folder, writeFiles } from '../support/files.js';
import { command, eventually, names, startService } from '../support/product.js';

it('routes over the bundled skills where there are no others, and says so', async () => {
  const { code, stdout, stderr } = await command(['route', 'is it snowing in Oslo', '--json']);
  expect([code, names(JSON.parse(stdout))[0]]).toEqual([0, 'get_weather']);
  expect(stderr).toContain('bundled skills');
});

it('keeps one session from call to call, and exits by the outcome', async () => {
  const cwd = folder();
  await command(['call', 'manage_todos', '{"action":"add","content":"rest"}'], { cwd });
  const listed = await command(['call', 'manage_todos', '{"action":"list"}'], { cwd });
  expect(listed).toMatchObject({ code: 0, stdout: 'To do:\n1. rest\n' });
  expect((await command(['call', 'manage_todos', '{}'], { cwd })).code).toBe(1);
  expect(await command(['route', 'x', '--skils', 'y'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('mean --skills'),
  });
});

it('will not listen beyond loopback without a key', async () => {
  const { code, stderr } = await command(['serve', '--host', '0.0.0.0', '--port', '0']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('SKILL_ROUTER_API_KEY')]);
});

it('takes up a reindex with no dropped request, and keeps the old skills when a reload fails', async () => {
  const cwd = folder({ 'skills/a.json': OFFICE.slice(1), 'other/a.json': OFFICE });
  const service = await startService([], { cwd });
  const best = async () => names((await service.post('/route', { query: 'weather in Oslo' })).body)[0];
  expect(service.output.stdout).toContain(`curl ${service.url}/route`);

  writeFiles(cwd, { 'skills/b.json': OFFICE[0] });
  const reindexed = command(['reindex'], { cwd });
  while ((await best()) !== 'get_weather');
  expect((await reindexed).stdout).toContain('1 added, 0 changed, 0 removed. Embedded 1 texts.');

  writeFiles(cwd, { 'skills/broken.ts': 'export default {' });
  await command(['reindex', '--skills', 'other'], { cwd });
  await eventually(() => expect(service.output.stderr).toContain('Kept the old skills'));
  expect(await best()).toBe('get_weather');

  service.child.kill('SIGTERM');
  expect((await service.exited).code).toBe(0);
});
