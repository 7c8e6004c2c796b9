// Trains both encoders from their base models and the data beside this file, and puts them in model/.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { hashOf } from '../../src/common/hash.js';
import { cacheDirectory } from '../../src/common/user-cache.js';
import { bertGraph } from '../../src/embedding/bert-graph.js';
import { readCheckpoints } from '../../src/embedding/safetensors.js';

const { values } = parseArgs({
  options: {
    /** A folder whose `english` and `multilingual` are trained already. */
    trained: { type: 'string' },
    /** An interpreter that has the packages in requirements.txt. */
    python: { type: 'string' },
  },
});
const work = cacheDirectory('training');
const tuned = (which: string) => join(values.trained ?? work, which);
const exported = (which: string, file = '') => join(work, `${which}-exported`, file);
const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { stdio: 'inherit', env: { ...process.env, PYTHONDONTWRITEBYTECODE: '1' } });

const python = values.python ?? join(work, 'venv/bin/python');
if (!values.python) {
  if (!existsSync(python)) run('python3', '-m', 'venv', join(work, 'venv'));
  run(python, '-m', 'pip', 'install', '--quiet', '--requirement', 'scripts/encoder/requirements.txt');
}

for (const which of ['english', 'multilingual']) {
  if (!values.trained) run(python, 'scripts/encoder/train.py', which, tuned(which));
  run(python, 'scripts/encoder/export.py', which, tuned(which), exported(which));
  await copyFile(exported(which, 'vectors.json'), `test/fixtures/tuned-${which}-vectors.json`);
  await mkdir(join('model', which), { recursive: true });
}

for (const file of ['config.json', 'tokenizer.json', 'tokenizer_config.json'])
  await copyFile(exported('english', file), join('model/english', file));
const config = JSON.parse(await readFile('model/english/config.json', 'utf8'));
const graph = bertGraph(config, readCheckpoints([exported('english', 'model.safetensors')]));
await writeFile('model/english/model.onnx', graph);

const layers = await readFile(exported('multilingual', 'layers.safetensors'));
await writeFile('model/multilingual/layers.safetensors', layers);
// An index is only ever used with the version of the model that made it.
const versions = { english: hashOf(graph), multilingual: hashOf(layers) };
await writeFile('model/versions.json', `${JSON.stringify(versions, null, 2)}\n`);
