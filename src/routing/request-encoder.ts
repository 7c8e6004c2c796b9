import { LRUCache } from 'lru-cache';
import { memoByObject } from '../common/memo.js';
import type { Embedder, RequestEmbedding } from '../embedding/embedder.js';
import { meanDirection } from '../embedding/vector-math.js';
import { isEnglish } from '../search/language.js';
import type { Indexer } from './indexer.js';
import type { Pool } from './pool.js';
import type { Phrase } from './reading.js';
import type { Snapshot } from './snapshot.js';

/** A conversation's last turn is the next one's context, and requests repeat. Each takes up to 50 kB. */
const REMEMBERED_REQUESTS = 300;

const cacheOf = memoByObject(
  (_: Embedder) => new LRUCache<string, Promise<RequestEmbedding>>({ max: REMEMBERED_REQUESTS }),
);

/** A phrase's vectors and the pool's, in the model for its language. */
export async function encodeIn(indexer: Indexer, snapshot: Snapshot, pool: Pool, phrase: Phrase) {
  const inEnglish = (phrase.earlier ?? [phrase]).every(({ text }) => isEnglish(text));
  const { model, embedder, index } = await indexer.vectors(snapshot, inEnglish);
  return { model, embedding: await embedPhrase(embedder, phrase), search: pool.searchIn(index) };
}

async function embedPhrase(embedder: Embedder, phrase: Phrase): Promise<RequestEmbedding> {
  if (phrase.earlier) {
    const turns = await Promise.all(
      phrase.earlier.filter(({ text }) => text).map((turn) => embedPhrase(embedder, turn)),
    );
    const whole = meanDirection(turns.map((turn) => turn.whole));
    return { whole, parts: [whole], words: turns.flatMap(({ words = [] }) => words) };
  }
  const cache = cacheOf(embedder);
  const embedding = cache.get(phrase.text) ?? embedder.embedRequest(phrase.clauses.map(({ text }) => text));
  cache.set(phrase.text, embedding);
  embedding.catch(() => cache.delete(phrase.text));
  return embedding;
}
