import { once } from 'node:events';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Agent } from '../application/agent.js';
import type { Caller } from '../common/caller.js';
import { mcpServer } from './server.js';

/** It checks neither Host, Origin nor keys: the app's guard has. */
export function mcpHandler(agent: Agent, caller: Caller): (request: Request) => Promise<Response> {
  return createMcpHandler(() => mcpServer(agent, caller)).fetch;
}

/** Serves until the host closes our input, or `stopped` settles. */
export async function serveOnStdio(agent: Agent, stopped: Promise<unknown>): Promise<void> {
  const handle = serveStdio(() => mcpServer(agent, agent.local));
  await Promise.race([once(process.stdin, 'end'), stopped]);
  await handle.close();
}
