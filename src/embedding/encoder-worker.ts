import { basename, dirname, relative } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../common/errors.js';
import { toArray } from '../common/json.js';
import type { RequestEmbedding } from './embedder.js';
import type { ModelFiles } from './model-files.js';
import { type Baton, loadInWorker } from './runtime-handover.js';
import { meanDirection, splitRows } from './vector-math.js';

/** Texts, or requests in parts. Batching changes int8 vectors, so they are run one by one. */
export type EncoderJob = readonly (string | readonly string[])[];
export type EncoderReply = { result: RequestEmbedding[] } | { error: string };

/** The length that these models were trained on. */
const MAX_TOKENS = 256;
const MAX_WORDS = 20;

const { folder, graph, pooling, baton } = workerData as ModelFiles & { baton: Baton };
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

async function tokenVectorsOf(ids: number[]): Promise<Float32Array[]> {
  const tensor = (values: BigInt64Array) => new Tensor('int64', values, [1, ids.length]);
  const output: Record<string, InstanceType<typeof Tensor>> = await model({
    input_ids: tensor(BigInt64Array.from(ids, BigInt)),
    attention_mask: tensor(new BigInt64Array(ids.length).fill(1n)),
    token_type_ids: tensor(new BigInt64Array(ids.length)),
  });
  const hidden = output.last_hidden_state ?? output.token_embeddings;
  return splitRows(hidden.data as Float32Array, hidden.dims[2]);
}

/** One pass, with the parts and words pooled from its token vectors. */
async function encode(parts: readonly string[], withWords: boolean): Promise<RequestEmbedding> {
  const partTokens = parts.map((part) => tokenizer.tokenize(part));
  const share = fairShare(partTokens.map((tokens) => tokens.length));
  const kept = partTokens.map((tokens) => tokens.slice(0, share));
  const tokens = kept.flat();
  const ids = tokenizer.convert_tokens_to_ids(tokens).map((id) => id ?? tokenizer.unk_token_id);
  const vectors = await tokenVectorsOf([openingToken, ...ids, closingToken]);

  const whole = meanDirection(pooling === 'mean' ? vectors : vectors.slice(0, 1));
  if (pooling !== 'mean' || !withWords) return { whole, parts: parts.map(() => whole) };
  const pool = (start: number, end: number) =>
    end > start ? meanDirection(vectors.slice(start + 1, end + 1)) : whole;
  let end = 0;
  return {
    whole,
    parts: kept.map(({ length }) => {
      end += length;
      return parts.length > 1 ? pool(end - length, end) : whole;
    }),
    words: longestWords(tokens).map((word) => pool(word.start, word.end)),
  };
}

/** In any language, the longer words carry most of the meaning. */
function longestWords(tokens: string[]) {
  const words: { text: string; start: number; end: number }[] = [];
  tokens.forEach((token, at) => {
    const last = words.at(-1);
    if (last && token.startsWith('##'))
      Object.assign(last, { text: last.text + token.slice(2), end: at + 1 });
    else words.push({ text: token.replace('▁', ''), start: at, end: at + 1 });
  });
  const distinct = new Map(words.filter(({ text }) => /^\p{L}/u.test(text)).map((word) => [word.text, word]));
  return [...distinct.values()]
    .sort((a, b) => Buffer.byteLength(b.text) - Buffer.byteLength(a.text))
    .slice(0, MAX_WORDS);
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
    for (const input of job) result.push(await encode(toArray(input), typeof input !== 'string'));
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
