// Sends one request, and kills itself after the given number of changes to the store and writes.
import { createAgent } from '../../dist/index.js';
import { after, interceptOperations, optionsFor, send } from './store-faults.mjs';

const { kind, count, options } = JSON.parse(process.argv[2]);
let left = count;
const kill = () => process.kill(process.pid, 'SIGKILL');
const agent = await createAgent(optionsFor(options, () => --left || kill()));
// A kill after a read leaves what a kill before it would.
interceptOperations((operate, sql) =>
  sql.startsWith('select') || --left ? operate() : after(operate, kill),
);
await send(agent, kind, String(count));
interceptOperations();
await agent.close();
