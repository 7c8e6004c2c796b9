import { once } from 'node:events';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Agent } from '../application/agent.js';
import type { Caller } from '../common/caller.js';
import { exactLines } from '../common/exact-stream.js';
import { exactRequest, MAX_BODY_BYTES } from '../http/body.js';
import { mcpServer } from './server.js';

/** It checks neither Host, Origin nor keys: the app's guard has. */
export function mcpHandler(agent: Agent, caller: Caller): (request: Request) => Promise<Response> {
  const handler = createMcpHandler(() => mcpServer(agent, caller), { maxRequestBodySize: MAX_BODY_BYTES });
  return async (request) => handler.fetch(await exactRequest(request));
}

/** Serves until the host closes our input, or `stopped` settles. */
export async function serveOnStdio(agent: Agent, stopped: Promise<unknown>): Promise<void> {
  const input = process.stdin.pipe(exactLines());
  const handle = serveStdio(() => mcpServer(agent, agent.local), {
    transport: new StdioServerTransport(input),
  });
  await Promise.race([once(input, 'end'), stopped]);
  process.stdin.unpipe(input);
  await handle.close();
}
