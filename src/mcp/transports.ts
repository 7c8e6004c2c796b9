import { once } from 'node:events';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Agent } from '../application/agent.js';
import { partsOf } from '../application/parts.js';
import type { Caller } from '../common/caller.js';
import { exactLines } from '../common/exact-stream.js';
import { exactRequest, MAX_BODY_BYTES } from '../http/body.js';
import { Searches } from './searches.js';
import { type Host, mcpServer } from './server.js';

function hostOf(agent: Agent, caller: Caller): Host {
  const parts = partsOf(agent);
  return { parts, caller, searches: new Searches(parts, caller) };
}

/** It checks neither Host, Origin nor keys: the app's guard has. */
export function mcpHandler(agent: Agent, caller: Caller): (request: Request) => Promise<Response> {
  const host = hostOf(agent, caller);
  const handler = createMcpHandler(() => mcpServer(host), { maxRequestBodySize: MAX_BODY_BYTES });
  return async (request) => handler.fetch(await exactRequest(request));
}

/** Serves until the host closes our input, or `stopped` settles. */
export async function serveOnStdio(agent: Agent, stopped: Promise<unknown>): Promise<void> {
  const input = process.stdin.pipe(exactLines());
  const host = hostOf(agent, agent.local);
  const handle = serveStdio(() => mcpServer(host), {
    transport: new StdioServerTransport(input),
  });
  await Promise.race([once(input, 'end'), stopped]);
  process.stdin.unpipe(input);
  await handle.close();
}
