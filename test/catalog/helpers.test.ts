import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { folder, writeFiles } from '../support/files.js';
import { eventually, openAgent, openRouter } from '../support/product.js';

const DB = `import { appendFileSync } from 'node:fs';
  import { version } from './_version.js';
  const note = (what: string) => appendFileSync(__dirname + '/log', what + version + ' ');
  let isOpen = true;
  note('open');
  export const query = () => (isOpen ? version : 'closed');
  export function close() { isOpen = false; note('close'); }`;
const skill = (name, more = '') => `import { query } from './_db.js';
  export default { name: '${name}', effect: 'read', ${more} run: async () => { await globalThis.gate?.(); return query(); } };`;
const version = (number) => ({ '_version.ts': `export const version = ${number};` });

function project(files = {}) {
  const skills = folder({ '_db.ts': DB, ...version(1), 'a.ts': skill('a'), 'b.ts': skill('b'), ...files });
  return { skills, log: () => readFileSync(join(skills, 'log'), 'utf8').trim() };
}
const call = async (agent, name) => (await agent.dispatch({ name })).debug.data;

it('is one instance, kept until it or its imports change, and then closed', async () => {
  const { skills, log } = project({
    'lazy.ts': `export default { name: 'lazy', effect: 'read', run: async () => (await import('./_db.js')).query() };`,
  });
  const agent = await openAgent({ skills });
  await agent.reload();
  expect([await call(agent, 'lazy'), log()]).toEqual([1, 'open1']);

  writeFiles(skills, version(2));
  await agent.reload();
  expect([await call(agent, 'b'), await call(agent, 'lazy')]).toEqual([2, 2]);
  await agent.close();
  expect(log()).toBe('open1 open2 close1 close2');
});

it('stays open when a reload fails, while the new one is closed', async () => {
  const { skills, log } = project();
  const agent = await openAgent({ skills });
  writeFiles(skills, { ...version(2), 'b.ts': '' });
  await expect(agent.reload()).rejects.toThrow('exports no skill');
  expect([await call(agent, 'a'), log()]).toEqual([1, 'open1 open2 close2']);
});

it('is closed when no skill imports it any more', async () => {
  const { skills, log } = project();
  await (await openRouter({ skills })).update({ name: 'other' });
  expect(log()).toBe('open1 close1');
});

it('is not closed under a call in flight', async () => {
  const { skills, log } = project();
  const agent = await openAgent({ skills });
  const entered = new Promise((resolve) => vi.stubGlobal('gate', () => new Promise(resolve)));
  const running = call(agent, 'a');
  const release = await entered;
  vi.unstubAllGlobals();
  writeFiles(skills, version(2));
  await agent.reload();
  release();
  expect(await running).toBe(1);
  await eventually(() => expect(log()).toBe('open1 open2 close1'));
});

it('is not used closed by a call that waited for approval through a reload', async () => {
  const { skills } = project({ 'a.ts': skill('a', 'confirm: true,') });
  const agent = await openAgent({ skills, approve: () => agent.reload().then(() => true) });
  writeFiles(skills, version(2));
  expect(await call(agent, 'a')).toBe(2);
});
