import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { folder } from '../support/files.js';
import { startNode } from '../support/product.js';

const OPEN = `import { createRouter } from '${pathToFileURL(resolve('dist/index.js'))}';
  const open = () => createRouter({ skills: [{ name: 'get_weather' }], indexDir: 'index' });
  const router = await open();`;
const WORK = `const routes = Array.from({ length: 100 }, (_, at) => router.route({ query: 'many words '.repeat(99) + at }));
  await routes[5];`;
/** With their index saved, routers open while their threads still load. The first to answer leaves the rest at it. */
const LOAD = `const routers = await Promise.all([open(), open(), open(), open()]);
  await Promise.race(routers.map((other) => other.route({ query: 'hello' })));`;

it.each([
  ['process.exit() during inference', `${WORK} process.exit(7);`, 7],
  ['process.exit() while threads load', `${LOAD} process.exit(7);`, 7],
  ['an uncaught error', `${WORK} throw new Error('mine');`, 1],
  ['an exit listener that exits', `${WORK} process.on('exit', () => process.exit(9)); process.exit(7);`, 9],
])('keeps the exit code after %s', async (_, script, code) => {
  const cwd = folder({ 'main.mjs': OPEN + script });
  const ends = await Promise.all([1, 2].map(() => startNode(['main.mjs'], { cwd }).exited));
  expect(ends.map((end) => end.code)).toEqual([code, code]);
});
