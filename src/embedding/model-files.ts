import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { replaceFile } from '../common/files.js';
import { hashOf } from '../common/hash.js';
import { packagePath } from '../common/package.js';
import { cacheDirectory } from '../common/user-cache.js';
import type { LoadOptions } from './embedder.js';
import { download } from './hub.js';

export interface ModelFiles {
  id: string;
  /** Holds the configuration and the tokenizer. */
  folder: string;
  /** The ONNX file. */
  graph: string;
  /** Whether a text's vector is that of its first token, or the mean of all. */
  pooling: 'first' | 'mean';
}

const REQUIRED = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];
const POOLING = '1_Pooling/config.json';
const CHECKPOINT = 'model.safetensors';
const GENERATED = 'generated.onnx';
/** In order of preference: int8 is a quarter of the size and twice as fast. */
const WEIGHTS = [
  'onnx/model_quantized.onnx',
  'onnx/model_quint8_avx2.onnx',
  'onnx/model.onnx',
  'model.onnx',
  CHECKPOINT,
];
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Finds a model in its folder, or by hub name in the user's cache, downloading what is not there yet. */
export async function locateModel(model: string, options: LoadOptions): Promise<ModelFiles> {
  const isFolder = existsSync(model);
  if (!isFolder && !HUB_NAME.test(model))
    throw new Error('it is neither a folder nor a hub name (owner/model)');
  const folder = isFolder ? resolve(model) : join(cacheDirectory('models'), model);
  const present = (files: string[]) =>
    files.map((file) => join(folder, file)).find((path) => existsSync(path));

  async function obtain(files: string[]): Promise<string | undefined> {
    for (const file of isFolder || present(files) ? [] : files) {
      if (await download({ model, file, destination: join(folder, file) }, options)) break;
    }
    return present(files);
  }

  for (const file of REQUIRED) if (!(await obtain([file]))) throw new Error(`it has no ${file}`);
  let weights = present([GENERATED, ...WEIGHTS]);
  if (!weights) await obtain([POOLING]);
  weights ??= await obtain(WEIGHTS);
  if (!weights) throw new Error(`it has none of ${WEIGHTS.join(', ')}`);

  // A team retrains into the same folder, whereas a hub model downloaded twice is the same model.
  const versionOf = async (path: string) => {
    const { size, mtimeMs } = await stat(path);
    return hashOf(isFolder ? `${path} ${size} ${mtimeMs}` : `${size}`);
  };
  let graph = weights;
  if (weights.endsWith(CHECKPOINT)) {
    graph = isFolder
      ? join(cacheDirectory('graphs'), `${await versionOf(weights)}.onnx`)
      : join(folder, GENERATED);
    await generateGraph(weights, graph);
    // Our own download, four times the size of the graph, is not needed again.
    if (!isFolder) await rm(weights, { force: true });
  }

  const poolingFile = present([POOLING]);
  const byFirstToken = poolingFile && JSON.parse(await readFile(poolingFile, 'utf8')).pooling_mode_cls_token;
  return {
    id: `${model}@${await versionOf(graph)}`,
    folder,
    graph,
    pooling: byFirstToken ? 'first' : 'mean',
  };
}

async function generateGraph(checkpoint: string, graph: string): Promise<void> {
  if (existsSync(graph)) return;
  await replaceFile(graph, (destination) => {
    const workerData = { checkpoint, destination };
    return once(new Worker(packagePath('dist/graph-worker.js'), { workerData, execArgv: [] }), 'exit');
  }).catch((error: unknown) => {
    // Another process may have finished first, and removed the checkpoint.
    if (!existsSync(graph)) throw error;
  });
}
