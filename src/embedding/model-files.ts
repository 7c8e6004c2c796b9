import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { hashOf } from '../common/hash.js';
import { packagePath } from '../common/package.js';
import { cacheDirectory } from '../common/user-cache.js';
import type { CacheCheck } from './cache-check.js';
import { CachedFile } from './cached-file.js';
import type { LoadOptions } from './embedder.js';
import { download } from './hub.js';
import { type HubModel, hubModel } from './hub-model.js';
import { ENGLISH_MODEL, english, MULTILINGUAL_MODEL, multilingual } from './own-models.js';

export interface ModelFiles {
  id: string;
  /** Holds the configuration and the tokenizer. */
  folder: string;
  /** The ONNX file. */
  graph: string;
  /** Whether a text's vector is that of its first token, or the mean of all. */
  pooling: 'first' | 'mean';
}

type Found = Pick<ModelFiles, 'folder' | 'graph'> & { version: string };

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

const lacks = (files: string[]) =>
  new Error(`it has ${files.length > 1 ? 'none of' : 'no'} ${files.join(', ')}`);

/** Finds a model in its folder, or by hub name in the user's cache, downloading what is missing or damaged. */
export async function locateModel(
  model: string,
  check: CacheCheck,
  options: LoadOptions,
): Promise<ModelFiles> {
  if (model === ENGLISH_MODEL) {
    const { folder, version } = english;
    return { id: `${model}@${version}`, folder, graph: join(folder, 'model.onnx'), pooling: 'mean' };
  }
  if (model === MULTILINGUAL_MODEL)
    return { id: `${model}@${multilingual.version}`, ...(await tuned(check, options)), pooling: 'mean' };

  const onHub = existsSync(model) ? undefined : hubModel(model);
  const { version, folder, graph } = await (onHub ? inCache(onHub, check, options) : inFolder(model, check));
  const poolingFile = join(folder, POOLING);
  const byFirstToken =
    existsSync(poolingFile) && JSON.parse(await readFile(poolingFile, 'utf8')).pooling_mode_cls_token;
  return { id: `${model}@${version}`, folder, graph, pooling: byFirstToken ? 'first' : 'mean' };
}

/** The folder is the user's, so nothing in it is changed. */
async function inFolder(model: string, check: CacheCheck): Promise<Found> {
  if (!existsSync(model)) throw new Error('it is neither a folder nor a hub name (owner/model)');
  const folder = resolve(model);
  const has = (file: string) => existsSync(join(folder, file));
  for (const file of REQUIRED) if (!has(file)) throw lacks([file]);
  const weights = [GENERATED, ...WEIGHTS].find(has);
  if (!weights) throw lacks(WEIGHTS);

  // A team retrains into the same folder.
  const versionOf = async (path: string) => {
    const { size, mtimeMs } = await stat(path);
    return hashOf(`${path} ${size} ${mtimeMs}`);
  };
  let graph = join(folder, weights);
  if (weights === CHECKPOINT) {
    const generated = new CachedFile(join(cacheDirectory('graphs'), `${await versionOf(graph)}.onnx`));
    if (!(await check.passes(generated))) await generateGraph([graph], generated, check);
    graph = generated.path;
  }
  return { folder, graph, version: await versionOf(graph) };
}

/** A hub model's place in the cache, with its configuration and tokenizer there, and ways to get its other files. */
async function openCache(model: HubModel, check: CacheCheck, options: LoadOptions) {
  const folder = join(cacheDirectory('models'), model.folder);
  const cached = (file: string) => new CachedFile(join(folder, file), model.checksums[file]);

  async function held(files: string[]): Promise<string | undefined> {
    for (const file of files) if (await check.passes(cached(file))) return file;
  }
  async function fetched(files: string[]): Promise<string | undefined> {
    for (const file of files) {
      if (!(await download({ model, file, destination: cached(file) }, options))) continue;
      await check.noteNew(cached(file));
      return file;
    }
  }

  async function obtain(file: string): Promise<CachedFile> {
    if (!((await held([file])) ?? (await fetched([file])))) throw lacks([file]);
    return cached(file);
  }

  for (const file of REQUIRED) await obtain(file);
  return { folder, cached, held, fetched, obtain };
}

async function tuned(check: CacheCheck, options: LoadOptions): Promise<Omit<Found, 'version'>> {
  const { folder, cached, obtain } = await openCache(hubModel(multilingual.base) as HubModel, check, options);
  const graph = cached(`tuned-${multilingual.version}.onnx`);
  if (!(await check.passes(graph))) {
    const checkpoint = await obtain(CHECKPOINT);
    await generateGraph([checkpoint.path, multilingual.layers], graph, check);
    await checkpoint.remove();
  }
  return { folder, graph: graph.path };
}

async function inCache(model: HubModel, check: CacheCheck, options: LoadOptions): Promise<Found> {
  const { folder, cached, held, fetched } = await openCache(model, check, options);
  let weights = await held([GENERATED, ...WEIGHTS]);
  // Not every model has this file, so it is asked for only along with the weights, or to mend it.
  const mayHavePooling = !weights || existsSync(cached(POOLING).path);
  if (mayHavePooling && !(await held([POOLING]))) await fetched([POOLING]);
  weights ??= await fetched(WEIGHTS);
  if (!weights) throw lacks(WEIGHTS);

  if (weights === CHECKPOINT) {
    await generateGraph([cached(CHECKPOINT).path], cached(GENERATED), check);
    // Four times the size of the graph, it is not needed again.
    await cached(CHECKPOINT).remove();
    weights = GENERATED;
  }
  // A damaged graph may have given way to a ready-made one.
  if (weights !== GENERATED)
    await cached(GENERATED)
      .remove()
      .catch(() => undefined);
  const graph = cached(weights).path;
  // A hub model downloaded twice is the same model.
  return { folder, graph, version: hashOf(`${(await stat(graph)).size}`) };
}

async function generateGraph(checkpoints: string[], graph: CachedFile, check: CacheCheck): Promise<void> {
  try {
    await graph.replace((destination) => {
      const workerData = { checkpoints, destination };
      return once(new Worker(packagePath('dist/graph-worker.js'), { workerData, execArgv: [] }), 'exit');
    });
    await graph.accept();
  } catch (error) {
    // Another process may have finished first, and removed the checkpoint.
    if (!(await check.passes(graph))) throw error;
  }
}
