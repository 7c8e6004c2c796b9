import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createAgent, createRouter } from 'skill-router';
import { onTestFinished, vi } from 'vitest';
import { folder } from './files.js';

export const BUNDLED = resolve('skills');
export const CLI = resolve('dist/cli.js');

export async function openRouter(options) {
  const router = await createRouter(options);
  onTestFinished(() => router.close());
  return router;
}

export async function openAgent(options = {}) {
  const dataDir = options.dataDir ?? folder();
  const agent = await createAgent({ skills: BUNDLED, logLevel: 'silent', ...options, dataDir });
  onTestFinished(() => agent.close());
  return agent;
}

export const names = (result) => result.candidates.map(({ name }) => name);

export function startNode(args, { cwd = folder(), env = {} } = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const exited = once(child, 'close').then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  return { child, output, exited };
}

export function command(args, { input = '', ...options } = {}) {
  const { child, exited } = startNode([CLI, ...args], options);
  child.stdin.end(input);
  return exited;
}

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 25 });

/** Posts JSON through `send`, which is `fetch` or a Hono app's `request`. */
export async function post(send, url, body, headers = {}) {
  const response = await send(url, { method: 'POST', body: JSON.stringify(body), headers });
  return { status: response.status, body: await response.json() };
}

export async function startService(args = [], options = {}) {
  const started = startNode([CLI, 'serve', '--port', '0', ...args], options);
  const url = await eventually(() => {
    const found = started.output.stdout.match(/http:\/\/[\d.]+:\d+/);
    if (!found) throw new Error(`The service has not started: ${started.output.stderr}`);
    return found[0];
  });
  return { ...started, url, post: (path, body, headers) => post(fetch, url + path, body, headers) };
}
