import { LRUCache } from 'lru-cache';
import { memoByObject } from '../common/memo.js';
import { bothEnds } from '../common/text.js';
import type { Embedder, RequestEmbedding } from '../embedding/embedder.js';
import { meanDirection } from '../embedding/vector-math.js';
import { isEnglish } from '../search/language.js';
import type { Indexer } from './indexer.js';
import { PASS_BYTES, type Phrase } from './phrase.js';
import type { Pool } from './pool.js';
import type { Meaning } from './ranking/meaning-evidence.js';
import type { Snapshot } from './snapshot.js';

/** A request is read alone and then with its history, and requests repeat. Each pass takes up to 50 kB. */
const REMEMBERED_PASSES = 300;
const FOLLOW_UP_LENGTH = 400;

type Embed = (parts: string[]) => Promise<RequestEmbedding>;

const cacheOf = memoByObject(
  (_: Embedder) => new LRUCache<string, Promise<RequestEmbedding>>({ max: REMEMBERED_PASSES }),
);

/** A phrase's vectors and the pool's, in the model for its language. */
export async function encodeIn(
  indexer: Indexer,
  snapshot: Snapshot,
  pool: Pool,
  phrase: Phrase,
  caller = '',
): Promise<Meaning> {
  const { exchange } = phrase;
  const inEnglish = (exchange ? [exchange.topic, exchange.request.text] : [phrase.text]).every(isEnglish);
  const { model, embedder, index } = await indexer.vectors(snapshot, inEnglish);
  const embed = remembering(embedder, caller);
  return {
    model,
    search: pool.searchIn(index),
    ...(exchange ? await embedExchange(embed, exchange) : { embedding: await embedPhrase(embed, phrase) }),
    inEnglish,
    crossesLanguages: inEnglish !== snapshot.isEnglish,
  };
}

/** Read in one pass, "delete it" takes on the meaning of what came before. */
async function embedExchange(
  embed: Embed,
  { topic, reply, isQuestion, request }: NonNullable<Phrase['exchange']>,
): Promise<Pick<Meaning, 'embedding' | 'turns'>> {
  const texts = [topic, reply, bothEnds(request.text, FOLLOW_UP_LENGTH)].filter(Boolean);
  const [alone, { whole, parts, words }] = await Promise.all([embedPhrase(embed, request), embed(texts)]);
  const turns = [meanDirection([parts[parts.length - 1], alone.whole])];
  const question = isQuestion && reply ? parts.at(-2) : undefined;
  if (question) turns.push(question);
  return { embedding: { whole, parts: [whole], words }, turns };
}

/** The clauses' texts, in runs that the encoder can each read whole. */
function passesOf({ clauses }: Phrase): string[][] {
  const passes: string[][] = [];
  let room = 0;
  for (const { text } of clauses) {
    const bytes = Buffer.byteLength(text);
    if (bytes > room || passes.length === 0) {
      passes.push([]);
      room = PASS_BYTES;
    }
    passes[passes.length - 1].push(text);
    room -= bytes;
  }
  return passes;
}

async function embedPhrase(embed: Embed, phrase: Phrase): Promise<RequestEmbedding> {
  const passes = await Promise.all(passesOf(phrase).map((parts) => embed(parts)));
  if (passes.length === 1) return passes[0];
  return {
    whole: meanDirection(passes.map(({ whole }) => whole)),
    parts: passes.flatMap(({ parts }) => parts),
    words: passes.flatMap(({ words = [] }) => words),
  };
}

/** Each caller has entries of its own, since a quick answer would tell one what another had asked. */
function remembering(embedder: Embedder, caller: string): Embed {
  const cache = cacheOf(embedder);
  return (parts) => {
    const key = JSON.stringify([caller, ...parts]);
    const embedding = cache.get(key) ?? embedder.embedRequest(parts);
    cache.set(key, embedding);
    embedding.catch(() => cache.delete(key));
    return embedding;
  };
}
