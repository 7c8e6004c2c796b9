import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { partsOf } from '../../src/application/parts.js';
import { loadSkills } from '../../src/catalog/load.js';
import { mapConcurrently } from '../../src/common/concurrency.js';
import { packagePath } from '../../src/common/package.js';
import { mean } from '../../src/quality/scoring.js';
import {
  type Bench,
  CLI,
  indexOf,
  post,
  product,
  race,
  round,
  SCRATCH,
  startService,
  timed,
} from './measure.js';

const COUNT = 300;
const SUM = { name: 'calculate_expression', arguments: { expression: '1+1' } };

async function instantLlm() {
  const answer = JSON.stringify({ choices: [{ message: { role: 'assistant', content: 'ok' } }] });
  const server = createServer((request, response) =>
    request.resume().on('end', () => response.setHeader('content-type', 'application/json').end(answer)),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Each feature through each way in, in milliseconds and in encoder passes. */
export async function waysIn({ data, requests, encode }: Bench) {
  const table: Record<string, object> = {};
  async function measure(
    name: string,
    work: (query: string) => Promise<unknown>,
    finish = async () => {},
  ): Promise<void> {
    const row = Object.keys(table).length;
    const queries = requests.slice(row * 50, row * 50 + 2 * COUNT).map((query) => `${query} ${row}`);
    for (const query of queries.splice(0, COUNT)) await work(query);
    const [bare, ours] = await race(queries, [
      encode,
      (query) => work(query).then(() => (queries.indexOf(query) % 20 === 19 ? finish() : undefined)),
    ]);
    table[name] = { ms: round(mean(ours)), '×bare': round(mean(ours) / mean(bare)) };
  }

  const baseURL = await instantLlm();
  const skills = [packagePath('skills'), { name: 'nothing', effect: 'read', run: () => 1 }];
  const agent = await product.createAgent({
    skills,
    dataDir: SCRATCH,
    llm: { baseURL, model: 'instant' },
    approve: () => true,
  });
  await measure('library: a repeated route', () => agent.route({ query: requests[0] }));
  await measure(
    'library: a read, with its trace',
    () => agent.dispatch({ name: 'nothing' }),
    () => partsOf(agent).traces.flush(),
  );
  await measure('library: a write', (content) =>
    agent.dispatch({ name: 'manage_todos', arguments: { action: 'add', content } }),
  );
  await measure('library: a chat turn', (message) => agent.chat({ message }));
  await measure('library: the bundled workflow', () => agent.runWorkflow('weekly_sales_report'));
  await agent.close();

  for (const set of ['metatool', 'mcp_20k']) {
    const args = [
      '--skills',
      join(data, set, 'tools.jsonl'),
      '--skills',
      packagePath('skills/calculate_expression.ts'),
      '--index',
      indexOf(set),
    ];
    const service = await startService(...args, '--upstream', baseURL);
    await measure(`HTTP, ${set}: route`, (query) => post(`${service.url}/route`, { query }));
    await measure(`HTTP, ${set}: dispatch`, () => post(`${service.url}/dispatch`, SUM));
    const tools = (await loadSkills(args[1]))
      .slice(0, set === 'metatool' ? 20 : 500)
      .map(({ skill }) => product.toolDefinition(skill, 'openai'));
    const ask = (content: string) =>
      post(`${service.url}/v1/chat/completions`, { tools, messages: [{ role: 'user', content }] });
    await measure(`proxy, ${tools.length} tools`, ask);
    await service.stop();

    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [CLI, 'mcp', ...args],
        cwd: SCRATCH,
        env: process.env as Record<string, string>,
      }),
    );
    await measure(`MCP, ${set}: search`, (query) =>
      client.callTool({ name: 'search_skills', arguments: { query } }),
    );
    await measure(`MCP, ${set}: call`, () => client.callTool({ name: 'call_read_skill', arguments: SUM }));
    await client.close();
  }
  return table;
}

/** `POST /route` from eight clients at once, which share the cores with the service. */
export async function throughput({ data, requests, encode }: Bench) {
  const table: Record<string, object> = {};
  for (const set of ['metatool', 'mcp_20k']) {
    const service = await startService('--skills', join(data, set, 'tools.jsonl'), '--index', indexOf(set));
    const send = (queries: string[]) =>
      mapConcurrently(queries, 8, (query) => post(`${service.url}/route`, { query }));
    await send(requests.slice(0, 800));
    const rounds = [800, 1200, 1600].map((start) => requests.slice(start, start + 400));
    const [bare, ours] = [[], []] as number[][];
    for (const queries of rounds) {
      bare.push(await timed(() => mapConcurrently(queries, 1, encode)));
      ours.push(await timed(() => send(queries)));
    }
    table[set] = { 'a second': round(400_000 / mean(ours)), '×bare': round(mean(bare) / mean(ours)) };
    await service.stop();
  }
  return table;
}
