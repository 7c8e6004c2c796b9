import {
  type FetchLike,
  ProtocolError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { packagePath } from '../../common/package.js';
import type { McpServerConfig } from './config.js';
import { exactResponse } from './exact-response.js';
import { isUnreachable, statusOf } from './failure.js';

/** One way to talk to a server. */
export interface Way {
  /** `auto` asks for 2026-07-28 first. */
  mode: 'auto' | 'legacy';
  open(): Transport;
}

interface TransportEvents {
  onOutput(text: string): void;
  /** A stream was down, so a notification may have been missed. */
  onGap(): void;
}

const RECONNECTION = {
  initialReconnectionDelay: 1000,
  reconnectionDelayGrowFactor: 2,
  maxReconnectionDelay: 30_000,
  maxRetries: 100,
};
/** These say nothing of what a server speaks. */
const INCONCLUSIVE = [401, 403, 429, 502, 503, 504];

/** With its own class, the SDK would start a second copy of the server just to ask for its revision. */
class SingleProcessTransport extends StdioClientTransport {}

/** The ways to try, in order. */
export function waysTo(config: McpServerConfig, events: TransportEvents): Way[] {
  const { type, url, headers } = config;
  if (!url) {
    const open = () => guarded(config, events);
    // Some older servers hang or die at any first message but `initialize`, while a newer one refuses it.
    return [
      { mode: 'legacy', open },
      { mode: 'auto', open },
    ];
  }
  const options = () => ({ requestInit: { headers }, fetch: watchedFetch(events) });
  const sse: Way = { mode: 'legacy', open: () => new SSEClientTransport(new URL(url), options()) };
  if (type?.toLowerCase() === 'sse') return [sse];
  const open = () =>
    new StreamableHTTPClientTransport(new URL(url), { ...options(), reconnectionOptions: RECONNECTION });
  // The second is for servers that answer a method that they do not know with a 500, or with nothing.
  return [{ mode: 'auto', open }, { mode: 'legacy', open }, sse];
}

export function mayNeedAnotherWay({ url }: McpServerConfig, error: unknown): boolean {
  if (!url) return error instanceof ProtocolError;
  return !isUnreachable(error) && !INCONCLUSIVE.includes(statusOf(error) ?? 0);
}

function guarded({ command = '', args = [], env, cwd }: McpServerConfig, events: TransportEvents): Transport {
  const transport = new SingleProcessTransport({
    command: process.execPath,
    args: [packagePath('dist/guardian.js'), command, ...args],
    env,
    cwd,
    stderr: 'pipe',
  });
  const decoder = new TextDecoder();
  transport.stderr?.on('data', (data: Buffer) => events.onOutput(decoder.decode(data, { stream: true })));
  return transport;
}

/** The SDK opens a dropped stream again without a word. Each GET after the first is such an attempt. */
function watchedFetch({ onGap }: TransportEvents): FetchLike {
  let streams = 0;
  return async (url, init) => {
    const isReopening = init?.method === 'GET' && streams++ > 0;
    try {
      return await exactResponse(await fetch(url, init));
    } finally {
      if (isReopening) onGap();
    }
  };
}
