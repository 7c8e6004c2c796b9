import { basename, dirname, relative } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../common/errors.js';
import type { RequestEmbedding } from './embedder.js';
import type { ModelFiles } from './model-files.js';
import { type Baton, loadInWorker } from './runtime-handover.js';
import { meanDirection, splitRows } from './vector-math.js';

/** Each input is the parts of one text. Batching changes int8 vectors, so inputs are run one by one. */
export type EncoderJob = readonly (readonly string[])[];
export type EncoderReply = { result: RequestEmbedding[] } | { error: string };

/** The length that these models were trained on. */
const MAX_TOKENS = 256;

const { folder, graph, baton } = workerData as ModelFiles & { baton: Baton };
loadInWorker(baton, () => parentPort?.postMessage('load'));

const { AutoModel, AutoTokenizer, env, LogLevel, Tensor } = await import('@huggingface/transformers');
env.allowRemoteModels = false;
env.useFSCache = false;
env.logLevel = LogLevel.ERROR;

const [tokenizer, model] = await Promise.all([
  AutoTokenizer.from_pretrained(folder),
  AutoModel.from_pretrained(folder, {
    subfolder: relative(folder, dirname(graph)),
    model_file_name: basename(graph, '.onnx'),
    // "fp32" only means that no suffix is added to the file's name.
    dtype: 'fp32',
    session_options: { intraOpNumThreads: 1, interOpNumThreads: 1 },
  }),
]);
const [openingToken, closingToken] = tokenizer.encode('');

async function encode(parts: readonly string[]): Promise<RequestEmbedding> {
  const partTokens = parts.map((part) => tokenizer.encode(part, { add_special_tokens: false }));
  const share = fairShare(partTokens.map((tokens) => tokens.length));
  const kept = partTokens.map((tokens) => tokens.slice(0, share));
  const ids = [openingToken, ...kept.flat(), closingToken];

  const tensor = (values: BigInt64Array) => new Tensor('int64', values, [1, ids.length]);
  const output: Record<string, InstanceType<typeof Tensor>> = await model({
    input_ids: tensor(BigInt64Array.from(ids, BigInt)),
    attention_mask: tensor(new BigInt64Array(ids.length).fill(1n)),
    token_type_ids: tensor(new BigInt64Array(ids.length)),
  });
  const hidden = output.last_hidden_state ?? output.token_embeddings;
  const tokenVectors = splitRows(hidden.data as Float32Array, hidden.dims[2]);

  const whole = meanDirection(tokenVectors);
  let next = 1;
  const pool = ({ length }: number[]) => {
    next += length;
    return length > 0 && parts.length > 1 ? meanDirection(tokenVectors.slice(next - length, next)) : whole;
  };
  return { whole, parts: kept.map(pool) };
}

/** The most tokens that any part may keep for all to fit, so that a long part never crowds out a short one. */
function fairShare(lengths: number[]): number {
  let room = MAX_TOKENS - 2;
  for (const [done, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(room / (lengths.length - done));
    if (length > share) return share;
    room -= length;
  }
  return MAX_TOKENS;
}

async function answer(job: EncoderJob): Promise<EncoderReply> {
  try {
    const result: RequestEmbedding[] = [];
    for (const parts of job) result.push(await encode(parts));
    return { result };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

// Replies keep the order of jobs. Terminating a worker during inference aborts the process, so it stops itself.
let finished: Promise<unknown> = Promise.resolve();
parentPort?.on('message', (job: EncoderJob | 'stop') => {
  finished = finished.then(async () =>
    job === 'stop' ? parentPort?.close() : parentPort?.postMessage(await answer(job)),
  );
});
