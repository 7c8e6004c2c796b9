import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { workerData } from 'node:worker_threads';
import { type BertConfig, bertGraph } from './bert-graph.js';
import { readCheckpoints } from './safetensors.js';

// In a thread of its own, because quantising takes seconds, and so that its memory is given back afterwards.
const { checkpoints, destination } = workerData as { checkpoints: string[]; destination: string };
const config = JSON.parse(readFileSync(join(dirname(checkpoints[0]), 'config.json'), 'utf8')) as BertConfig;
writeFileSync(destination, bertGraph(config, readCheckpoints(checkpoints)));
