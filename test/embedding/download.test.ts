import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect, it, onTestFinished, vi } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { collectGarbageOften } from '../support/garbage.js';
import { ENGLISH, ENGLISH_COMMIT, ENGLISH_FOLDER, useHub } from '../support/hub.js';
import { names, openRouter } from '../support/product.js';
import { standIn } from '../support/stand-ins.js';

const route = async (options) =>
  (await openRouter({ skills: OFFICE, model: ENGLISH, ...options })).route({
    query: 'will it be rainy or sunny?',
  });
const revisionsAskedOf = (hub) => [...new Set(hub.requests.map(({ url }) => url.pathname.split('/')[4]))];

/** A proxy that wants a password, and tunnels to one server alone. */
async function proxyTo(server) {
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url, headers }, client) => {
    tunnels.push(url);
    client.on('error', () => {});
    onTestFinished(() => void client.destroy());
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:p@ss')}`)
      return client.end('HTTP/1.1 407 No\r\n\r\n');
    if (`http://${url}` !== server.url) return client.end('HTTP/1.1 403 No\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(connect(new URL(server.url).port, '127.0.0.1').on('error', () => {})).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { tunnels, url: `http://me:p%40ss@127.0.0.1:${proxy.address().port}` };
}

it('downloads a known model once, at its pinned revision, reporting progress', async () => {
  const hub = await useHub();
  const onProgress = vi.fn();
  await route({ onProgress });
  expect(onProgress.mock.calls.some(([p]) => p.task.includes('.onnx') && p.done === p.total)).toBe(true);
  expect(revisionsAskedOf(hub)).toEqual([ENGLISH_COMMIT]);

  hub.requests.length = 0;
  expect(names(await route())[0]).toBe('get_weather');
  expect(await route({ model: `${ENGLISH}@${ENGLISH_COMMIT}` })).toEqual(await route());
  expect(hub.requests).toEqual([]);
});

it('routes English by meaning on a first run, and downloads nothing', async () => {
  const hub = await useHub();
  const result = await route({ model: undefined });
  expect([names(result)[0], result.degraded, hub.requests]).toEqual(['get_weather', undefined, []]);
  expect(readdirSync(hub.cache)).toEqual([]);
});

it('takes the pinned files from a mirror that has only the main branch', async () => {
  await useHub({ [ENGLISH]: { main: ENGLISH_FOLDER } });
  expect((await route()).degraded).toBeUndefined();
});

it('loses nothing of a download to the garbage collector', async () => {
  await useHub();
  collectGarbageOften();
  expect((await route({ model: 'acme/tiny' })).degraded).toBeUndefined();
});

it('takes the revision that the user names, and no other', async () => {
  const hub = await useHub();
  expect((await route({ model: 'acme/tiny@refs/pr/2' })).degraded).toBeUndefined();
  expect((await route({ model: 'acme/tiny@v9' })).degraded).toContain('it has no config.json');
  expect(revisionsAskedOf(hub)).toEqual(['refs%2Fpr%2F2', 'v9']);
});

it('keeps nothing of an interrupted download, and serves from keywords', async () => {
  const hub = await useHub();
  hub.send = (response, content, file) => {
    if (!file.endsWith('.onnx')) return hub.sendWhole(response, content);
    response
      .setHeader('content-length', content.length)
      .write(content.subarray(0, 1e5), () => response.destroy());
  };
  const result = await (await openRouter({ skills: OFFICE, model: ENGLISH })).route({
    query: 'book a flight',
  });
  expect(result).toMatchObject({ noMatch: false, degraded: expect.stringContaining('could not be loaded') });
  expect(names(result)[0]).toBe('book_flight');
  expect(readdirSync(hub.cache, { recursive: true }).join()).not.toMatch(/\.onnx|\.tmp/);
});

it('uses the cache alone under HF_HUB_OFFLINE', async () => {
  const hub = await useHub();
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  expect((await route()).degraded).toContain('HF_HUB_OFFLINE');
  hub.seed(ENGLISH, ENGLISH_FOLDER);
  expect([(await route()).degraded, hub.requests]).toEqual([undefined, []]);
});

it.each(['HTTP_PROXY', 'http_proxy'])(
  'downloads through %s, choosing anew after a redirect',
  async (name) => {
    const hub = await useHub();
    const front = await standIn(
      ({ url }, response) => void response.writeHead(302, { location: hub.url + url.pathname }).end(),
    );
    const proxy = await proxyTo(hub);
    vi.stubEnv('HF_ENDPOINT', front.url);
    vi.stubEnv(name, proxy.url);
    vi.stubEnv('NO_PROXY', `example.test, ${new URL(front.url).host}`);
    expect((await route({ model: 'acme/tiny' })).degraded).toBeUndefined();
    expect(new Set(proxy.tunnels)).toEqual(new Set([new URL(hub.url).host]));
  },
);

it('asks HTTPS_PROXY for an https hub, and keeps its password out of the error', async () => {
  const hub = await useHub();
  const proxy = await proxyTo({});
  vi.stubEnv('HF_ENDPOINT', hub.url.replace('http:', 'https:'));
  vi.stubEnv('HTTPS_PROXY', proxy.url);
  const { degraded } = await route();
  expect(proxy.tunnels).toEqual([new URL(hub.url).host]);
  expect(degraded).toContain('403');
  expect(degraded).not.toMatch(/p(@|%40)ss/);
});
