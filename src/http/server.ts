import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import type { Agent } from '../application/agent.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { type AppOptions, createApp } from './app.js';
import { isLoopback } from './guard.js';

export interface ServerOptions extends AppOptions {
  host: string;
  port: number;
}

export function checkExposure({ host, apiKey, keys = [] }: ServerOptions): void {
  if (isLoopback(host) || apiKey || keys.length > 0) return;
  throw new SkillRouterError(
    'invalid_config',
    `Listening on "${host}" would let anyone who reaches it run skills. Set SKILL_ROUTER_API_KEY first.`,
  );
}

export async function listen(
  agent: Agent,
  options: ServerOptions,
): Promise<{ url: string; close(): Promise<void> }> {
  const { host, port, allowedHosts = isLoopback(host) ? [] : undefined } = options;
  const server = createAdaptorServer({
    fetch: createApp(agent, { ...options, allowedHosts }).fetch,
  }) as Server;
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new SkillRouterError('invalid_config', `${messageOf(error)}. Choose another --port or --host.`);
  });

  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      // Requests in flight finish; their connections would then linger, kept alive.
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      await once(server.close(), 'close');
      clearInterval(sweep);
    },
  };
}
