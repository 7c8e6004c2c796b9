import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { cacheDirectory } from '../../src/common/user-cache.js';
import { folder } from './files.js';
import { standIn } from './stand-ins.js';

export const ENGLISH = 'Xenova/all-MiniLM-L6-v2';
export const ENGLISH_COMMIT = '751bff37182d3f1213fa05d7196b954e230abad9';
export const ENGLISH_FOLDER = join(cacheDirectory('models'), ENGLISH);
export const TINY_FOLDER = 'test/fixtures/tiny-bert';

/** The folder that each model has at each revision. */
const MODELS = {
  [ENGLISH]: { [ENGLISH_COMMIT]: ENGLISH_FOLDER, main: ENGLISH_FOLDER },
  'acme/tiny': { main: TINY_FOLDER, 'refs/pr/2': TINY_FOLDER },
  'acme/mini': { main: ENGLISH_FOLDER },
};

/** Points the product at a stand-in hub and an empty cache. `hub.send` may be replaced, to spoil what it sends. */
export async function useHub(models = MODELS) {
  const server = await standIn(({ url }, response) => {
    const [, model, revision, file] = url.pathname.match(/^\/(.+?)\/resolve\/(.+?)\/(.+)$/);
    const source = models[model]?.[decodeURIComponent(revision)];
    if (!source || !existsSync(join(source, file))) return void response.writeHead(404).end();
    hub.sent.push(file);
    hub.send(response, readFileSync(join(source, file)), file);
  });
  const send = (response, content) => response.setHeader('content-length', content.length).end(content);
  const cache = folder();
  const hub = {
    ...server,
    cache,
    send,
    sendWhole: send,
    sent: [],
    cached: (model, file = '') => join(cache, 'models', model, file),
    /** Fills the cache as versions that kept no checksums did. */
    seed: (model, source) =>
      cpSync(source, hub.cached(model), { recursive: true, filter: (path) => !path.endsWith('.checked') }),
  };
  vi.stubEnv('HF_ENDPOINT', hub.url);
  vi.stubEnv('SKILL_ROUTER_CACHE', cache);
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy', 'hf_hub_offline'])
    for (const spelling of [name, name.toUpperCase()]) vi.stubEnv(spelling, '');
  return hub;
}
