import type { Agent } from '../application/agent.js';
import { partsOf } from '../application/parts.js';
import type { Caller } from '../common/caller.js';
import { memoByObject } from '../common/memo.js';
import type { ProxyOptions } from '../proxy/options.js';
import type { Metrics } from './metrics.js';
import { openApiDocument } from './openapi.js';
import type { Route } from './route.js';
import { ROUTES } from './routes.js';

/** Routes that keep something between requests. The proxy and MCP are loaded when first asked for. */
export function serviceRoutes(agent: Agent, options: ProxyOptions, metrics: Metrics): Route[] {
  const proxyOf = memoByObject(
    async (_: Agent) => new (await import('../proxy/proxy.js')).ToolProxy(partsOf(agent), options),
  );
  const mcpOf = memoByObject(async (caller: Caller) =>
    (await import('../mcp/transports.js')).mcpHandler(agent, caller),
  );
  /** The upstream's path is what follows `start`, wherever the app is mounted. */
  const proxied = (path: string, start: RegExp): Route => ({
    method: 'ALL',
    path,
    access: 'proxied',
    handle: async ({ caller, context: { req } }) =>
      (await proxyOf(agent)).forward(req.raw, new URL(req.url).pathname.replace(start, ''), caller),
  });
  return [
    proxied('/v1/*', /^.*?\/v1(?=\/|$)/),
    // Azure's clients are given a host alone.
    proxied('/openai/*', /^.*?(?=\/openai\/)/),
    {
      method: 'GET',
      path: '/proxy/stats',
      access: 'operator',
      handle: async () => (await proxyOf(agent)).stats.report(),
    },
    {
      method: 'ALL',
      path: '/mcp',
      handle: async ({ caller, context }) => (await mcpOf(caller))(context.req.raw),
    },
    { method: 'GET', path: '/metrics', access: 'operator', handle: () => metrics.response() },
    { method: 'GET', path: '/openapi.json', handle: () => openApiDocument(ROUTES) },
  ];
}
