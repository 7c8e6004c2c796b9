import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { hashOf } from '../common/hash.js';
import { cacheDirectory } from '../common/user-cache.js';
import type { LoadOptions } from './embedder.js';
import { download } from './hub.js';

export interface ModelFiles {
  id: string;
  /** Holds the configuration and the tokenizer. */
  folder: string;
  /** The ONNX file. */
  graph: string;
}

const REQUIRED = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];
/** In order of preference: int8 is a quarter of the size and twice as fast. */
const WEIGHTS = ['onnx/model_quantized.onnx', 'onnx/model_quint8_avx2.onnx', 'onnx/model.onnx', 'model.onnx'];
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Finds a model in its folder, or by hub name in the user's cache, downloading what is not there yet. */
export async function locateModel(model: string, options: LoadOptions): Promise<ModelFiles> {
  const isFolder = existsSync(model);
  if (!isFolder && !HUB_NAME.test(model))
    throw new Error('it is neither a folder nor a hub name (owner/model)');
  const folder = isFolder ? resolve(model) : join(cacheDirectory('models'), model);

  async function firstOf(files: string[]): Promise<string> {
    const present = files.map((file) => join(folder, file)).find((path) => existsSync(path));
    if (present) return present;
    for (const file of isFolder ? [] : files) {
      const destination = join(folder, file);
      if (await download({ model, file, destination }, options)) return destination;
    }
    throw new Error(`it has no ${files.join(' or ')}`);
  }

  for (const file of REQUIRED) await firstOf([file]);
  const graph = await firstOf(WEIGHTS);
  const { size, mtimeMs } = await stat(graph);
  // A team retrains into the same folder, whereas a hub model downloaded twice is the same model.
  return { id: `${model}@${hashOf(`${size} ${isFolder ? mtimeMs : ''}`)}`, folder, graph };
}
