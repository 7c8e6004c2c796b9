import { createApp } from 'skill-router';
import { openAgent } from './product.js';
import { UPSTREAMS } from './upstreams/index.js';

/** The proxy in front of a strict stand-in. `restart` puts a new agent, on the same store, in the old one's place. */
export async function proxyFor(protocol, behave, { upstream: options, app = {}, store = {} } = {}) {
  const upstream = await UPSTREAMS[protocol](behave, options);
  const proxy = {
    ...upstream,
    fetch: async (...args) => proxy.app.request(...args),
    post: (path, body, headers) => proxy.fetch(path, { method: 'POST', body: JSON.stringify(body), headers }),
    async restart() {
      await proxy.agent?.close();
      proxy.agent = await openAgent({ skills: [], ...store });
      proxy.app = createApp(proxy.agent, { upstream: `${upstream.url}/v1`, ...app });
    },
  };
  await proxy.restart();
  return proxy;
}
