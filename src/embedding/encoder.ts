import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname } from 'node:path';
import { AutoConfig, AutoModel, AutoTokenizer, env, LogLevel } from '@huggingface/transformers';
import { type InferenceSession, Tensor } from 'onnxruntime-common';
import type { ModelFiles } from './model-files.js';
import { meanDirection, splitRows } from './vector-math.js';

/** Unit vectors in one buffer, which crosses threads without a copy. */
export interface Encoded {
  values: Float32Array<ArrayBuffer>;
  dimensions: number;
}

/** A range of tokens. */
type Span = { start: number; end: number };

/** The length that these models were trained on. */
const MAX_TOKENS = 256;
const MAX_WORDS = 20;
/** A request that has the machine to itself is a third quicker on two threads. That takes a second copy of the model. */
const LONE_REQUESTS_TO_WIDEN = 10;
const MAX_BYTES_TO_COPY = 50e6;

export async function loadEncoder({ folder, graph, pooling }: ModelFiles) {
  env.allowRemoteModels = false;
  env.useFSCache = false;
  env.logLevel = LogLevel.ERROR;
  // Sessions are run directly, because the model's wrappers add a tenth to a short pass.
  const sessionOn = async (threads: number): Promise<InferenceSession> => {
    const model = await AutoModel.from_pretrained(dirname(graph), {
      // A generated graph is kept in the cache, apart from the user's folder.
      config: await AutoConfig.from_pretrained(folder),
      subfolder: '',
      model_file_name: basename(graph, '.onnx'),
      // "fp32" only means that no suffix is added to the file's name.
      dtype: 'fp32',
      session_options: { intraOpNumThreads: threads, interOpNumThreads: 1, enableMemPattern: false },
    });
    return model.sessions.model;
  };
  // In turn, so that a failure of one does not end the thread while the runtime loads the other.
  const tokenizer = await AutoTokenizer.from_pretrained(folder);
  const narrow = await sessionOn(1);
  const mayWiden = availableParallelism() > 1 && statSync(graph).size < MAX_BYTES_TO_COPY;
  let wide: InferenceSession | undefined;
  let loneRequests = 0;
  const [openingToken, closingToken] = tokenizer.encode('');

  async function tokenVectorsOf(tokens: string[], session: InferenceSession): Promise<Float32Array[]> {
    const ids = [
      openingToken,
      ...tokenizer.convert_tokens_to_ids(tokens).map((id) => id ?? tokenizer.unk_token_id),
      closingToken,
    ];
    const inputOf = (name: string) => {
      const values = new BigInt64Array(ids.length).fill(name === 'attention_mask' ? 1n : 0n);
      if (name === 'input_ids') for (const [at, id] of ids.entries()) values[at] = BigInt(id);
      return [name, new Tensor('int64', values, [1, ids.length])];
    };
    const output = await session.run(Object.fromEntries(session.inputNames.map(inputOf)));
    const hidden = output.last_hidden_state ?? output.token_embeddings;
    return splitRows(hidden.data as Float32Array, hidden.dims[2]);
  }

  /** One pass. A text gives one vector; a request in parts gives the whole's, each part's, and its main words'. */
  return async (input: string | readonly string[], isAlone: boolean): Promise<Encoded> => {
    if (isAlone && mayWiden && ++loneRequests === LONE_REQUESTS_TO_WIDEN)
      wide = await sessionOn(2).catch(() => undefined);
    const partTokens = (typeof input === 'string' ? [input] : input).map((part) => tokenizer.tokenize(part));
    const share = fairShare(partTokens.map((tokens) => tokens.length));
    const tokens: string[] = [];
    const parts = partTokens.map((own) => ({
      start: tokens.length,
      end: tokens.push(...own.slice(0, share)),
    }));
    const vectors = await tokenVectorsOf(tokens, (isAlone && wide) || narrow);

    const whole = pooling === 'mean' ? vectors : vectors.slice(0, 1);
    const within = ({ start, end }: Span) =>
      pooling === 'mean' && end > start ? vectors.slice(start + 1, end + 1) : whole;
    const details =
      typeof input === 'string' ? [] : [...parts, ...(pooling === 'mean' ? longestWords(tokens) : [])];
    const groups = [whole, ...details.map(within)];
    const dimensions = vectors[0].length;
    const values = new Float32Array(groups.length * dimensions);
    for (const [at, row] of splitRows(values, dimensions).entries()) meanDirection(groups[at], row);
    return { values, dimensions };
  };
}

/** In any language, the longer words carry most of the meaning. */
function longestWords(tokens: string[]): Span[] {
  const words: (Span & { text: string })[] = [];
  tokens.forEach((token, at) => {
    const last = words.at(-1);
    if (last && token.startsWith('##'))
      Object.assign(last, { text: last.text + token.slice(2), end: at + 1 });
    else words.push({ text: token.replace('▁', ''), start: at, end: at + 1 });
  });
  const distinct = [
    ...new Map(words.filter(({ text }) => /^\p{L}/u.test(text)).map((word) => [word.text, word])).values(),
  ];
  if (distinct.length > MAX_WORDS)
    distinct.sort((a, b) => Buffer.byteLength(b.text) - Buffer.byteLength(a.text));
  return distinct.slice(0, MAX_WORDS);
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
