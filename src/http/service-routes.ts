import type { Agent } from '../application/agent.js';
import type { Caller } from '../common/caller.js';
import { memoByObject } from '../common/memo.js';
import type { ProxyOptions } from '../proxy/proxy.js';
import type { Metrics } from './metrics.js';
import { openApiDocument } from './openapi.js';
import { ROUTES, type Route } from './routes.js';

/** Routes that keep something between requests. The proxy and MCP are loaded when first asked for. */
export function serviceRoutes(agent: Agent, options: ProxyOptions, metrics: Metrics): Route[] {
  const proxyOf = memoByObject(
    async ({ parts }: Agent) => new (await import('../proxy/proxy.js')).ToolProxy(parts, options),
  );
  const mcpOf = memoByObject(async (caller: Caller) =>
    (await import('../mcp/transports.js')).mcpHandler(agent, caller),
  );
  return [
    {
      method: 'ALL',
      path: '/v1/*',
      access: 'proxied',
      async handle({ caller, context: { req } }) {
        const { pathname } = new URL(req.url);
        return (await proxyOf(agent)).forward(
          req.raw,
          pathname.slice(pathname.search(/\/v1(\/|$)/) + '/v1'.length),
          caller.name,
        );
      },
    },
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
