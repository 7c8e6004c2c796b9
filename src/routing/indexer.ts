import { Catalog } from '../catalog/catalog.js';
import type { Skill } from '../catalog/skill.js';
import { messageOf } from '../common/errors.js';
import { Queue } from '../common/queue.js';
import type { Progress } from '../embedding/embedder.js';
import { ENGLISH_MODEL, Model, type ModelSource } from '../embedding/model.js';
import { documentOf, type SkillDocument } from '../search/document.js';
import { type CatalogChanges, updateManifest } from '../search/manifest.js';
import { ModelIndex } from '../search/model-index.js';
import { Snapshot, type Vectors } from './snapshot.js';

export interface IndexerOptions {
  /** Where the index is kept between runs. Left out, it lives in memory. */
  indexDir?: string;
  /** The embedding model: a hub name, a folder, or `{baseURL, model, apiKey}` of an endpoint. */
  model?: ModelSource;
  /** Called as models download and skills are embedded. It must not throw. */
  onProgress?: (progress: Progress) => void;
  /** Called when routing carries on despite a fault, such as a model that cannot be had. It must not throw. */
  onWarning?: (message: string) => void;
}

export interface IndexReport extends Partial<CatalogChanges> {
  skills: number;
  /** How many texts had to be embedded. */
  embedded: number;
  /** What kept the index from being built or saved. */
  faults: string[];
}

/** Prepares each new catalog aside, and swaps it in when it can be searched. */
export class Indexer {
  snapshot = new Snapshot(new Catalog([]), []);
  /** What the last update did. */
  report: IndexReport = { skills: 0, embedded: 0, faults: [] };
  readonly #model: ModelIndex;
  readonly #updates = new Queue();
  readonly #closing = new AbortController();
  readonly #documents = new WeakMap<Skill, SkillDocument>();

  constructor(private readonly options: IndexerOptions) {
    const { indexDir: directory, model = ENGLISH_MODEL, onProgress } = options;
    this.#model = new ModelIndex(new Model(model, onProgress), {
      directory,
      onProgress,
      signal: this.#closing.signal,
    });
  }

  get isClosed(): boolean {
    return this.#closing.signal.aborted;
  }

  update(catalog: Catalog): Promise<IndexReport> {
    return this.#updates.run(async () => {
      const documents = catalog.skills.map((skill) => this.#documentOf(skill));
      const next = new Snapshot(catalog, documents);
      const embeddedBefore = this.#model.embedded;
      const faults: string[] = [];
      const note = (error: unknown) => void faults.push(messageOf(error));

      await this.vectors(next).catch(note);
      next.pool();
      this.snapshot = next;

      await this.#model.save().catch(note);
      const { indexDir, onWarning } = this.options;
      const changes = indexDir ? await updateManifest(indexDir, catalog.skills).catch(note) : undefined;
      for (const fault of faults) onWarning?.(fault);
      this.report = {
        skills: documents.length,
        ...changes,
        embedded: this.#model.embedded - embeddedBefore,
        faults,
      };
      return this.report;
    });
  }

  vectors(snapshot: Snapshot): Promise<Vectors> {
    const build = () => this.#model.cover(snapshot.documents.flatMap(({ passages }) => passages));
    return snapshot.vectors(this.#model, build).result;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#model.model.close();
    await this.#updates.idle();
  }

  #documentOf(skill: Skill): SkillDocument {
    const document = this.#documents.get(skill) ?? documentOf(skill);
    this.#documents.set(skill, document);
    return document;
  }
}
