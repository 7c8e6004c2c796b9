// A stdio server that speaks only MCP 2026-07-28.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const read = { annotations: { readOnlyHint: true } };
const done = () => ({ content: [{ type: 'text', text: 'done' }] });

serveStdio(
  () => {
    const server = new McpServer({ name: 'modern', version: '1' });
    server.registerTool('grow', read, () => server.registerTool('grown', read, done) && done());
    return server;
  },
  { legacy: 'reject' },
);
