import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { cacheDirectory } from '../../src/common/user-cache.js';
import { CacheCheck } from '../../src/embedding/cache-check.js';
import { PUBLISHED_ENGLISH_MODEL } from '../../src/embedding/hub-model.js';
import { locateModel } from '../../src/embedding/model-files.js';

export const CLI = resolve('dist/cli.js');
/** The yardstick is the model as published, which the product does not download by default. */
export const { folder: MODEL_FOLDER } = await locateModel(
  PUBLISHED_ENGLISH_MODEL,
  new CacheCheck('trusting'),
  {
    signal: new AbortController().signal,
  },
);
export const indexOf = (set: string) => join(cacheDirectory('benchmarks'), set);

export const SCRATCH = mkdtempSync(join(tmpdir(), 'skill-router-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

export interface Bench {
  /** The folder of data sets. */
  data: string;
  /** Ordinary English requests, each different. */
  requests: string[];
  encode(text: string): Promise<Float32Array>;
}

export const round = (value: number) => Number(value.toPrecision(3));
export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Each contender's time on each item. They take turns, so that a busy moment slows all alike. */
export async function race<T>(
  items: T[],
  contenders: ((item: T) => Promise<unknown>)[],
): Promise<number[][]> {
  const times = contenders.map((): number[] => []);
  for (let start = 0; start < items.length; start += 20) {
    for (const [at, contender] of contenders.entries()) {
      for (const item of items.slice(start, start + 20)) times[at].push(await timed(() => contender(item)));
    }
  }
  return times;
}

export const runNode = (...args: string[]) =>
  promisify(execFile)(process.execPath, args, { cwd: SCRATCH, maxBuffer: 2 ** 26 });

export async function startService(...args: string[]) {
  const child = spawn(process.execPath, [CLI, 'serve', '--port', '0', '--json', ...args], {
    cwd: SCRATCH,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const { url } = JSON.parse(String(await once(child.stdout, 'data')));
  return { url: String(url), stop: () => Promise.all([once(child, 'exit'), child.kill()]) };
}

/** Lighter than `fetch`, which matters when the client shares the cores. */
const agent = new Agent({ keepAlive: true });
export async function post(url: string, body: object): Promise<string> {
  const [response] = await once(
    request(url, { method: 'POST', agent }).end(JSON.stringify(body)),
    'response',
  );
  if (response.statusCode !== 200) throw new Error(await text(response));
  return text(response);
}

/** The built package, as users get it: run from source, it would be slowed by the loader's helpers. */
export const product: typeof import('../../src/index.js') = await import(resolve('dist/index.js'));
