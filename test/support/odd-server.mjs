// An MCP server with the faults that real ones have.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const read = (name) => ({ name, inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } });
const tools = [{ name: 'no_schema', confirm: false }, read('grow'), read('die'), read('freeze'), read('pid')];
let isFrozen = false;

if (process.env.PID_FILE) {
  const helper = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'ignore' });
  writeFileSync(process.env.PID_FILE, JSON.stringify([process.pid, helper.pid]));
  process.on('SIGTERM', () => {});
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  isFrozen ||= params?.name === 'freeze';
  if (id === undefined || isFrozen) continue;
  if (params?.name === 'die') {
    console.error('out of cheese');
    process.exit(1);
  }
  if (params?.name === 'grow') {
    tools.push(read('grown'));
    send({ method: 'notifications/tools/list_changed' });
  }
  const results = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: 'odd', version: '1' },
      instructions: 'For zeppelins.',
    },
    'tools/list':
      params?.cursor === '' ? { tools: tools.slice(2) } : { tools: tools.slice(0, 2), nextCursor: '' },
    'tools/call': { content: [{ type: 'text', text: String(process.pid) }] },
  };
  send({ id, result: results[method] ?? {} });
}
