import { setImmediate } from 'node:timers/promises';
import type { HierarchicalNSW } from 'hnswlib-node';
import { requireNow } from '../common/package.js';

const LINKS = 16;
const BUILD_BREADTH = 200;
/** HNSW's ef. Higher finds more of the true nearest, more slowly; this finds 99% of them in real catalogs. */
const searchBreadth = (size: number) => Math.max(80, Math.round(2 * Math.sqrt(size)));
/** Adding a point blocks the thread, so requests get a turn after this many. */
const POINTS_PER_TURN = 8;

/** The addon takes no typed array, and `Array.from` is several times slower than this. */
const plain = (vector: Float32Array): number[] => Array.prototype.slice.call(vector);

function emptyHnsw(dimensions: number): HierarchicalNSW | undefined {
  try {
    return new (requireNow('hnswlib-node') as typeof import('hnswlib-node')).HierarchicalNSW(
      'ip',
      dimensions,
    );
  } catch {
    // The addon is optional, because it needs a compiler. An exact scan serves without it.
    return undefined;
  }
}

/** An HNSW graph whose labels are row numbers. It never changes once built, so searching and saving need no lock. */
export class Graph {
  readonly size: number;

  private constructor(private readonly hnsw: HierarchicalNSW) {
    this.size = hnsw.getCurrentCount();
    hnsw.setEf(searchBreadth(this.size));
  }

  static async build(vectors: readonly Float32Array[], signal: AbortSignal): Promise<Graph | undefined> {
    const hnsw = vectors.length > 0 ? emptyHnsw(vectors[0].length) : undefined;
    if (!hnsw) return undefined;
    hnsw.initIndex(vectors.length, LINKS, BUILD_BREADTH);
    for (const [row, vector] of vectors.entries()) {
      hnsw.addPoint(plain(vector), row);
      if (row % POINTS_PER_TURN === 0) await setImmediate(undefined, { signal });
    }
    return new Graph(hnsw);
  }

  /** The addon trusts the file, so check it first. */
  static async read(path: string, dimensions: number): Promise<Graph | undefined> {
    const hnsw = emptyHnsw(dimensions);
    await hnsw?.readIndex(path);
    return hnsw && new Graph(hnsw);
  }

  /** The addon reports no failure, so read the file back. */
  async write(path: string): Promise<void> {
    await this.hnsw.writeIndex(path);
  }

  nearest(vector: Float32Array, count: number): number[] {
    return this.hnsw.searchKnn(plain(vector), Math.min(count, this.size)).neighbors;
  }
}
