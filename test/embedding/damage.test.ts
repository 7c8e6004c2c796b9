import {
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { createApp } from 'skill-router';
import { expect, it, onTestFinished, vi } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { ENGLISH, ENGLISH_FOLDER, TINY_FOLDER, useHub } from '../support/hub.js';
import { eventually, openAgent, openRouter } from '../support/product.js';
import { standIn } from '../support/stand-ins.js';

const WEIGHTS = 'onnx/model_quantized.onnx';
const skills = OFFICE.slice(0, 3);

const cut = (path) => truncateSync(path, statSync(path).size >> 1);
const empty = (path) => truncateSync(path, 0);
function flip(path) {
  const [content, { atime, mtime }] = [readFileSync(path), statSync(path)];
  content[content.length >> 1] ^= 1;
  writeFileSync(path, content);
  utimesSync(path, atime, mtime);
}

/** Starts a router, and gives the reason if it ranks by keywords alone. */
async function start(model = ENGLISH) {
  const router = await openRouter({ skills, model });
  const { degraded } = await router.route({ query: 'will it rain?' });
  await router.close();
  return degraded;
}

function useClock() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  return () => vi.setSystemTime(Date.now() + 60_000);
}

it('fetches again just the files that are damaged, in an old cache or a checked one', async () => {
  const hub = await useHub();
  hub.seed(ENGLISH, ENGLISH_FOLDER);
  for (const damage of [
    { 'tokenizer.json': flip, [WEIGHTS]: flip },
    { 'config.json': empty, [WEIGHTS]: cut },
    { 'tokenizer_config.json': flip },
    {},
  ]) {
    for (const [file, spoil] of Object.entries(damage)) spoil(hub.cached(ENGLISH, file));
    expect(await start()).toBeUndefined();
    expect(hub.sent.splice(0)).toEqual(Object.keys(damage));
  }
});

it.each([ENGLISH, 'acme/mini'])('asks the hub nothing about a good old cache of %s', async (model) => {
  const hub = await useHub();
  hub.seed(model, ENGLISH_FOLDER);
  expect([await start(model), hub.requests]).toEqual([undefined, []]);
  flip(hub.cached(model, WEIGHTS));
  expect([await start(model), hub.sent]).toEqual([undefined, [WEIGHTS]]);
});

it('mends an old cache of a model whose checksums are not known, and loses none of it offline', async () => {
  const hub = await useHub();
  hub.seed('acme/mini', ENGLISH_FOLDER);
  cut(hub.cached('acme/mini', WEIGHTS));
  const files = () => readdirSync(hub.cache, { recursive: true });
  const before = files();

  hub.send = (response) => response.destroy();
  expect(await start('acme/mini')).toContain('could not be loaded');
  expect(files()).toEqual(before);
  hub.send = hub.sendWhole;
  expect(await start('acme/mini')).toBeUndefined();
});

it('makes a damaged graph again, for a hub model and for a folder', async () => {
  const hub = await useHub();
  await start('acme/tiny');
  await start(TINY_FOLDER);
  const ofFolder = readdirSync(join(hub.cache, 'graphs')).find((name) => name.endsWith('.onnx'));
  for (const [model, graph] of [
    ['acme/tiny', hub.cached('acme/tiny', 'generated.onnx')],
    [TINY_FOLDER, join(hub.cache, 'graphs', ofFolder)],
  ]) {
    const whole = readFileSync(graph);
    const cutUnchecked = () => [cut(graph), rmSync(`${graph}.checked`)];
    for (const spoil of [flip, cutUnchecked]) {
      spoil(graph);
      expect(await start(model)).toBeUndefined();
      expect(readFileSync(graph).equals(whole)).toBe(true);
    }
  }
});

it('leaves a user’s own folder as it is, damaged or not', async () => {
  const hub = await useHub();
  const own = folder();
  cpSync(TINY_FOLDER, own, { recursive: true });
  cut(join(own, 'model.safetensors'));
  expect(await start(own)).toContain('cut short');
  expect([readdirSync(own), hub.requests]).toEqual([readdirSync(TINY_FOLDER), []]);
});

it('goes on with the thread that it has when a model is damaged while it runs', async () => {
  const model = folder();
  cpSync(ENGLISH_FOLDER, model, { recursive: true });
  const router = await openRouter({ skills, model });
  empty(join(model, 'tokenizer.json'));
  const routes = Array.from({ length: 60 }, (_, at) =>
    router.route({ query: `${'rain '.repeat(200)}${at}` }),
  );
  expect((await Promise.all(routes)).filter(({ degraded }) => degraded)).toEqual([]);
});

it('stops downloading what is never right', async () => {
  const hub = await useHub();
  hub.send = (response, content) => hub.sendWhole(response, content.subarray(0, 100));
  for (const [model, most] of [
    [ENGLISH, 3],
    ['acme/tiny', 2],
  ]) {
    for (let run = 0; run < 4; run++) expect(await start(model)).toBeDefined();
    expect(hub.sent.splice(0).filter((file) => file === 'config.json')).toHaveLength(most);
  }
});

async function serviceWith(options) {
  const agent = await openAgent({ skills, ...options });
  const { request } = createApp(agent, { apiKey: 'secret' });
  const health = async () => {
    const response = await request('/health');
    expect(response.status).toBe(200);
    return response.json();
  };
  const becomes = (status) => eventually(async () => expect((await health()).status).toBe(status));
  return { agent, health, becomes };
}

it('reports a model that cannot be had at /health, and recovers with no other request', async () => {
  const hub = await useHub();
  const aMinutePasses = useClock();
  hub.send = (response) => response.writeHead(503).end();
  const { health, becomes } = await serviceWith({ model: ENGLISH });
  const asked = hub.requests.length;
  expect(await health()).toEqual({
    status: 'degraded',
    skills: 3,
    degraded: expect.not.stringMatching(/\/|127/),
  });
  expect(hub.requests).toHaveLength(asked);

  hub.send = hub.sendWhole;
  aMinutePasses();
  await becomes('ok');
});

it('reports a model that does not load, though the saved index needs nothing of it', async () => {
  const [model, indexDir] = [folder(), folder()];
  cpSync(ENGLISH_FOLDER, model, { recursive: true });
  await (await openAgent({ skills, model, indexDir })).close();
  cut(join(model, 'tokenizer.json'));
  await (await serviceWith({ model, indexDir })).becomes('degraded');
});

it('reports an endpoint that goes down, until it is back', async () => {
  let isUp = true;
  const endpoint = await standIn(({ body }, response) =>
    isUp
      ? { data: body.input.map((_, index) => ({ index, embedding: [1, 2] })) }
      : void response.writeHead(401).end(),
  );
  const { agent, health, becomes } = await serviceWith({ model: { baseURL: endpoint.url, model: 'tiny' } });
  expect(await health()).toEqual({ status: 'ok', skills: 3 });
  isUp = false;
  await agent.route({ query: 'will it rain?' });
  isUp = true;
  expect((await health()).status).toBe('degraded');
  await becomes('ok');
});
