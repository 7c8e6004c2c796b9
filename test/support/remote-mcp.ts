import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createAdaptorServer } from '@hono/node-server';
import {
  createMcpHandler,
  fromJsonSchema,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';

export const said = (text) => ({ content: [{ type: 'text', text }] });

/** Each makes a fetch handler, with its live `servers` or a way to announce a change, from a function that makes a server. */
const DIALECTS = {
  modern(make) {
    const { fetch, notify } = createMcpHandler(make, { legacy: 'reject' });
    return { fetch, changed: () => notify.toolsChanged() };
  },

  sessions(make, { enableJsonResponse, goneStatus = 404, hasStream = true }) {
    const sessions = new Map();
    return {
      servers: () => [...sessions.values()].map(({ server }) => server),
      async fetch(request) {
        if (request.method === 'GET' && !hasStream) return new Response(null, { status: 405 });
        const id = request.headers.get('mcp-session-id');
        if (id && !sessions.has(id)) return new Response('No valid session ID', { status: goneStatus });
        if (id) return sessions.get(id).transport.handleRequest(request);
        const server = make();
        const transport = new WebStandardStreamableHTTPServerTransport({
          enableJsonResponse,
          sessionIdGenerator: randomUUID,
          onsessioninitialized: (made) => void sessions.set(made, { server, transport }),
        });
        await server.connect(transport);
        return transport.handleRequest(request);
      },
    };
  },

  // The SDK's servers no longer have this transport.
  sse(make) {
    const sessions = new Map();
    return {
      servers: () => [...sessions.values()].map(({ server }) => server),
      async fetch(request) {
        const { pathname } = new URL(request.url);
        if (request.method === 'POST') {
          if (!sessions.has(pathname)) return new Response(null, { status: pathname === '/mcp' ? 405 : 404 });
          sessions.get(pathname).transport.onmessage(await request.json());
          return new Response(null, { status: 202 });
        }
        const { readable, writable } = new TransformStream();
        const writer = writable.getWriter();
        const write = (text) => void writer.write(Buffer.from(text)).catch(() => {});
        const send = async (message) =>
          write(`${JSON.stringify(message, null, 1).replace(/^/gm, 'data: ')}\n\n`);
        const [path, server, transport] = [`/${randomUUID()}`, make(), { send, start() {}, close() {} }];
        await server.connect(transport);
        sessions.set(path, { server, transport });
        write(`event: endpoint\ndata: ${path}\n\n`);
        return new Response(readable, { headers: { 'content-type': 'text/event-stream' } });
      },
    };
  },
};

/**
 * A real MCP server on loopback. `tools` maps names to `{run, input, ...config}`, and may be changed.
 * `intercept` may answer a request itself, and `rewrite` changes the text that is sent.
 */
export async function remoteServer(dialect, tools, { intercept, rewrite, ...options } = {}) {
  const make = () => {
    const server = new McpServer({ name: 'remote', version: '1' });
    for (const [name, { run = () => said('done'), input = { type: 'object' }, ...config }] of Object.entries(
      tools,
    ))
      server.registerTool(name, { ...config, inputSchema: fromJsonSchema(input) }, run);
    return server;
  };
  let handler = DIALECTS[dialect](make, options);
  const methods = [];
  const http = createAdaptorServer({
    overrideGlobalObjects: false,
    async fetch(request) {
      const { method } = request.method === 'POST' ? await request.clone().json() : request;
      const response = intercept?.(method, request) ?? (await handler.fetch(request));
      methods.push(method);
      // No socket is kept, so that a request after `stop` is refused, rather than cut.
      const init = { status: response.status, headers: [...response.headers, ['connection', 'close']] };
      const transform = (chunk, out) => out.enqueue(Buffer.from(rewrite(Buffer.from(chunk).toString())));
      return new Response(
        rewrite ? response.body?.pipeThrough(new TransformStream({ transform })) : response.body,
        init,
      );
    },
  });
  const listen = (port) => once(http.listen(port, '127.0.0.1'), 'listening');
  const stop = () => new Promise((resolve) => http.close(resolve).closeAllConnections());
  await listen(0);
  onTestFinished(stop);
  const { port } = http.address();
  const forget = () => {
    handler = DIALECTS[dialect](make, options);
  };
  return {
    ...{ methods, stop, forget },
    url: `http://127.0.0.1:${port}/mcp`,
    add(name) {
      tools[name] = {};
      for (const server of handler.servers?.() ?? []) server.registerTool(name, {}, () => said('done'));
      handler.changed?.();
    },
    dropStreams: () => http.closeAllConnections(),
    start: () => forget() ?? listen(port),
  };
}
