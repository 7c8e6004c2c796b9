import { existsSync } from 'node:fs';
import { readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { checksumOf, checksumOfFile, replaceFile } from '../common/files.js';
import { hashOf } from '../common/hash.js';
import { splitRows } from '../embedding/vector-math.js';
import { Graph } from './graph.js';
import { VectorIndex } from './vector-index.js';

/**
 * A `.vectors` file is a checksum of the rest, this header as one line of JSON, and float32 rows. It names its
 * graph's file by that file's checksum, so renaming it into place replaces both at once.
 */
interface Header {
  format: number;
  model: string;
  dimensions: number;
  keys: readonly string[];
  graph?: string;
}

/** Raise it when the layout, or the way that a text becomes a vector, changes. */
const FORMAT = 1;
const CHECKSUM_LENGTH = 64;

/** Saves and loads one model's index in a folder. */
export class VectorStore {
  readonly #stem: string;
  readonly #graphChecksums = new WeakMap<Graph, string>();

  constructor(
    readonly directory: string,
    readonly modelId: string,
  ) {
    const [model] = modelId.split('@');
    this.#stem = `${model.replace(/.*[\\/]|[^\w-]/g, '').slice(0, 60)}-${hashOf(model).slice(0, 8)}`;
  }

  get exists(): boolean {
    return existsSync(this.#path('vectors'));
  }

  /** Nothing, if the saved index is missing, damaged or another model's. */
  async load(): Promise<VectorIndex | undefined> {
    const file = await readFile(this.#path('vectors')).catch(() => undefined);
    const content = file?.subarray(CHECKSUM_LENGTH);
    if (!content || file?.toString('latin1', 0, CHECKSUM_LENGTH) !== (await checksumOf([content])))
      return undefined;

    const start = content.indexOf('\n') + 1;
    const header = JSON.parse(content.toString('utf8', 0, start)) as Header;
    if (header.format !== FORMAT || header.model !== this.modelId) return undefined;
    const values = new Float32Array(content.buffer, content.byteOffset + start, (content.length - start) / 4);
    const graph = await this.#loadGraph(header).catch(() => undefined);
    return new VectorIndex(header.keys, splitRows(values, header.dimensions), graph);
  }

  async save({ keys, vectors, graph }: VectorIndex): Promise<void> {
    const dimensions = vectors[0]?.length ?? 0;
    const header: Header = { format: FORMAT, model: this.modelId, dimensions, keys };
    await replaceFile(this.#path('vectors'), async (temporary) => {
      header.graph = graph && (await this.#saveGraph(graph, dimensions, temporary));
      const line = JSON.stringify(header);
      // Padded, so that the rows can be used where they lie.
      const padding = ' '.repeat(3 - (Buffer.byteLength(line) % 4));
      const rows = vectors.map(
        (vector) => new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength),
      );
      const content = Buffer.concat([Buffer.from(`${line}${padding}\n`), ...rows]);
      await writeFile(temporary, [await checksumOf([content]), content], { flush: true });
    });

    for (const name of await readdir(this.directory)) {
      const isOldGraph =
        name.startsWith(this.#stem) && name.endsWith('.hnsw') && !name.includes(`${header.graph}`);
      if (isOldGraph) await rm(join(this.directory, name), { force: true });
    }
  }

  async #loadGraph({ graph: expected, dimensions }: Header): Promise<Graph | undefined> {
    const path = this.#path(`${expected}.hnsw`);
    if (!expected || (await checksumOfFile(path)) !== expected) return;
    const graph = await Graph.read(path, dimensions);
    if (graph) this.#graphChecksums.set(graph, expected);
    return graph;
  }

  async #saveGraph(graph: Graph, dimensions: number, scratch: string): Promise<string> {
    const known = this.#graphChecksums.get(graph);
    if (known && existsSync(this.#path(`${known}.hnsw`))) return known;

    await graph.write(scratch);
    await Graph.read(scratch, dimensions).catch(() => {
      throw new Error(`the graph could not be written whole to ${this.directory}. Is the disk full?`);
    });
    const sum = await checksumOfFile(scratch);
    await rename(scratch, this.#path(`${sum}.hnsw`));
    this.#graphChecksums.set(graph, sum);
    return sum;
  }

  #path(extension: string): string {
    return join(this.directory, `${this.#stem}.${extension}`);
  }
}
