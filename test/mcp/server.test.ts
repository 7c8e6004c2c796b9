import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, it, onTestFinished } from 'vitest';
import { folder } from '../support/files.js';
import { referenceServer } from '../support/mcp.js';
import { BUNDLED, CLI, startService } from '../support/product.js';

const args = ['--skills', BUNDLED, '--skills', 'long.js', '--mcp', 'mcp.json'];
const transports = {
  stdio: (cwd) =>
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp', ...args],
      cwd,
      env: process.env,
      stderr: 'ignore',
    }),
  http: async (cwd) =>
    new StreamableHTTPClientTransport(new URL('/mcp', (await startService(args, { cwd })).url)),
};

it.each([
  ['stdio', 'legacy'],
  ['http', 'legacy'],
  ['http', 'auto'],
])('serves the official client on %s (%s)', async (kind, mode) => {
  const cwd = folder({
    'mcp.json': { mcpServers: { all: referenceServer('everything') } },
    'long.js':
      'export default { name: "long", effect: "read", run: () => console.log("noise") ?? "line\\n".repeat(20000) + "end" };',
  });
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(await transports[kind](cwd));
  onTestFinished(() => client.close());
  const call = (name, given) => client.callTool({ name, arguments: given });
  const text = async (...both) => (await call(...both)).content[0].text;

  expect((await client.listTools()).tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual([
    true,
    true,
    false,
    true,
  ]);
  const { skills } = JSON.parse(await text('search_skills', { query: 'post this in the team channel' }));
  expect(skills[0]).toMatchObject({
    name: 'send_chat_message',
    callWith: 'call_write_skill',
    inputSchema: { required: ['text'] },
  });

  const post = { name: 'send_chat_message', arguments: { text: 'hi' } };
  expect(await text('call_read_skill', post)).toContain('permission_denied');
  expect(
    await text('call_read_skill', { name: 'manage_todos', arguments: { action: 'add', content: 'x' } }),
  ).toContain('permission_denied');
  expect(await text('call_write_skill', post)).toContain('outbox');

  expect((await call('call_read_skill', { name: 'all__get-tiny-image' })).content.at(-1)).toMatchObject({
    type: 'image',
  });
  expect((await call('call_read_skill', { name: 'all__get-resource-links' })).content.at(-1)).toMatchObject({
    type: 'resource_link',
  });
  const [, offset, ref] = (await text('call_read_skill', { name: 'long' })).match(
    /offset (\d+)\]\n\[ref (\w+)/,
  );
  expect(await text('read_more_of_result', { ref, offset: Number(offset) })).toMatch(/end$/);
});
