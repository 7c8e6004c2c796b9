import { expect, it, vi } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { eventually, names, openRouter, startService } from '../support/product.js';
import { standIn } from '../support/stand-ins.js';

const CHINESE = Object.entries({
  a: '查询城市的天气预报',
  b: '预订机票',
  c: '播放歌曲',
  d: '发送电子邮件',
}).map(([name, description]) => ({ name, description }));

it('finds an English tool for a Chinese request, and the reverse', async () => {
  const result = await (await openRouter({ skills: OFFICE })).route({ query: '帮我订一张去上海的机票' });
  expect([names(result)[0], result.noMatch, result.degraded]).toEqual(['book_flight', false, undefined]);
  expect(names(await (await openRouter({ skills: CHINESE })).route({ query: 'put on some music' }))[0]).toBe(
    'c',
  );
});

it('leaves the multilingual model alone until it is needed, and goes on by keywords without it', async () => {
  const hub = await standIn((_, response) => void response.writeHead(404).end());
  vi.stubEnv('HF_ENDPOINT', hub.url);
  const skills = [...OFFICE, { ...CHINESE[0], examples: ['明天下雨吗'] }];
  const router = await openRouter({ skills, multilingualModel: 'nobody/nothing' });
  expect(await router.route({ query: 'send an email about the budget to 张三' })).not.toHaveProperty(
    'degraded',
  );
  expect(hub.requests).toEqual([]);

  const result = await router.route({ query: '查一下天气' });
  expect([names(result)[0], result.noMatch]).toEqual(['a', false]);
  expect(result.degraded).toContain('nobody/nothing could not be loaded');
});

it('has the service answer from keywords while that model loads', async () => {
  const service = await startService(['--skills', 'tools.json'], { cwd: folder({ 'tools.json': OFFICE }) });
  const route = async () => (await service.post('/route', { query: '放一首歌' })).body;
  expect((await route()).degraded).toContain('still loading');
  await eventually(async () => expect(await route()).not.toHaveProperty('degraded'));
  expect(names(await route())[0]).toBe('play_music');
});
