// A 2025 MCP server that lists the tools in its first argument. A call's arguments say what it does.
import { appendFileSync, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const [tools, ...argv] = process.argv.slice(2);

async function call({ log, complain, die, until, result }) {
  if (log) appendFileSync(log, 'called\n');
  if (complain) console.error(complain, process.env.CRM, process.env.FROM_FILE);
  if (die) process.exit(1);
  while (until && !existsSync(until)) await sleep(10);
  const text = JSON.stringify({ argv, passed: process.env.PASSED });
  return result ?? JSON.stringify({ content: [{ type: 'text', text }] });
}

while (process.env.HOLD && existsSync(process.env.HOLD)) await sleep(10);

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answers = {
    initialize: () =>
      '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}',
    ping: () => '{}',
    'tools/list': () => `{"tools":${tools}}`,
    'tools/call': () => call(params.arguments),
  };
  const answer = answers[method]
    ? `"result":${await answers[method]()}`
    : '"error":{"code":-32601,"message":"Method not found"}';
  console.log(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${answer}}`);
});
