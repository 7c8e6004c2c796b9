import { LRUCache } from 'lru-cache';
import { memoByObject } from '../common/memo.js';
import type { Embedder, RequestEmbedding } from '../embedding/embedder.js';
import { meanDirection } from '../embedding/vector-math.js';
import { isEnglish } from '../search/language.js';
import type { Indexer } from './indexer.js';
import { PASS_BYTES, type Phrase } from './phrase.js';
import type { Pool } from './pool.js';
import type { Meaning } from './ranking/evidence.js';
import type { Snapshot } from './snapshot.js';

/** A conversation's last turn is the next one's context, and requests repeat. Each takes up to 50 kB a pass. */
const REMEMBERED_REQUESTS = 300;

const cacheOf = memoByObject(
  (_: Embedder) => new LRUCache<string, Promise<RequestEmbedding>>({ max: REMEMBERED_REQUESTS }),
);

/** A phrase's vectors and the pool's, in the model for its language. */
export async function encodeIn(
  indexer: Indexer,
  snapshot: Snapshot,
  pool: Pool,
  phrase: Phrase,
): Promise<Meaning> {
  const { topic, request = phrase, question } = phrase.earlier ?? {};
  const inEnglish = isEnglish(request.text) && (!topic || isEnglish(topic.text));
  const { model, embedder, index } = await indexer.vectors(snapshot, inEnglish);
  const embed = (turn?: Phrase) => (turn?.text ? embedPhrase(embedder, turn) : undefined);
  const [own, ...before] = await Promise.all([embedPhrase(embedder, request), embed(topic), embed(question)]);
  const turns = [own, ...before].filter((turn) => turn !== undefined);
  const joined = phrase.earlier && joinedEmbedding(turns);
  return {
    model,
    search: pool.searchIn(index),
    embedding: joined ? { ...joined, parts: [joined.whole] } : own,
    ...(joined && { turns: { request: own.whole, question: before[1]?.whole } }),
    crossesLanguages: inEnglish !== snapshot.isEnglish,
  };
}

function joinedEmbedding(pieces: RequestEmbedding[]): RequestEmbedding {
  return {
    whole: meanDirection(pieces.map(({ whole }) => whole)),
    parts: pieces.flatMap(({ parts }) => parts),
    words: pieces.flatMap(({ words = [] }) => words),
  };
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

function embedPhrase(embedder: Embedder, phrase: Phrase): Promise<RequestEmbedding> {
  const cache = cacheOf(embedder);
  const embedding =
    cache.get(phrase.text) ??
    Promise.all(passesOf(phrase).map((parts) => embedder.embedRequest(parts))).then((pieces) =>
      pieces.length > 1 ? joinedEmbedding(pieces) : pieces[0],
    );
  cache.set(phrase.text, embedding);
  embedding.catch(() => cache.delete(phrase.text));
  return embedding;
}
