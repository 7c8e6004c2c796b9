import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { readCases } from '../src/quality/cases.js';
import { bareEncoder } from './bench/bare.mjs';
import { build, memory, startUp } from './bench/lifecycle.js';
import { MODEL_FOLDER } from './bench/measure.js';
import { sample, seeded } from './bench/random.js';
import { routing } from './bench/routing.js';
import { growth, hnswRecall } from './bench/scale.js';
import { throughput, waysIn } from './bench/ways-in.js';

const PARTS = { routing, throughput, waysIn, startUp, build, memory, hnswRecall, growth };

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', multiple: true } },
});
if (!positionals[0]) throw new Error(`Usage: npm run bench -- DIR [--only ${Object.keys(PARTS).join('|')}]`);
const data = resolve(positionals[0]);

const distinct = [
  ...new Set((await readCases(join(data, 'metatool/queries.jsonl'))).map(({ query }) => query)),
];
const bench = {
  data,
  requests: sample(distinct, distinct.length, seeded(7)),
  encode: await bareEncoder(MODEL_FOLDER),
};

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
for (const [name, part] of Object.entries(PARTS)) {
  if (values.only && !values.only.includes(name)) continue;
  const table = await part(bench);
  console.log(name);
  console.table(table);
}
