import { Catalog } from '../catalog/catalog.js';
import type { Skill } from '../catalog/skill.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { Queue } from '../common/queue.js';
import type { Progress } from '../embedding/embedder.js';
import {
  ENGLISH_MODEL,
  ENGLISH_ONLY,
  Model,
  type ModelSource,
  MULTILINGUAL_MODEL,
  nameOf,
} from '../embedding/model.js';
import { documentOf, type SkillDocument } from '../search/document.js';
import { Expansions } from '../search/expansions.js';
import { type CatalogChanges, updateManifest } from '../search/manifest.js';
import { ModelIndex, type Vectors } from '../search/model-index.js';
import { Snapshot } from './snapshot.js';

export interface IndexerOptions {
  /** Where the index is kept between runs. Left out, it lives in memory. */
  indexDir?: string;
  /** The YAML file that `reindex --expand` writes. @default the copy that `reindex` left in `indexDir`, if any */
  examplesFile?: string;
  /** The embedding model: a hub name, a folder, or `{baseURL, model, apiKey}` of an endpoint. */
  model?: ModelSource;
  /** The model for all but English requests over an English catalog. It defaults to `model`, if that is set. */
  multilingualModel?: ModelSource;
  /** While the multilingual model loads, wait for it, or answer from keywords. @default true */
  waitForModel?: boolean;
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

/** More examples for skills, by name. */
export type LessonsBySkill = ReadonlyMap<string, readonly string[]>;

/** Prepares each new catalog aside, and swaps it in when it can be searched. */
export class Indexer {
  snapshot = new Snapshot(new Catalog([]), []);
  /** What the last update did. */
  report: IndexReport = { skills: 0, embedded: 0, faults: [] };
  expansions = new Expansions();
  #examples: LessonsBySkill = new Map();
  readonly #english: ModelIndex;
  readonly #multilingual: ModelIndex;
  readonly #updates = new Queue();
  readonly #closing = new AbortController();
  readonly #documents = new WeakMap<Skill, { added: string; document: SkillDocument }>();

  /** With a `parent`, it uses that one's models, and the vectors that it has. */
  constructor(
    readonly options: IndexerOptions,
    parent?: Indexer,
  ) {
    const { indexDir: directory, model, multilingualModel, onProgress } = options;
    const indexOf = (source: ModelSource, englishOnly: boolean) =>
      new ModelIndex(new Model(source, onProgress), {
        directory,
        onProgress,
        englishOnly,
        signal: this.#closing.signal,
      });
    if (parent) {
      this.#english = parent.#english.branch(this.#closing.signal);
      this.#multilingual =
        parent.#multilingual === parent.#english
          ? this.#english
          : parent.#multilingual.branch(this.#closing.signal);
      return;
    }
    const servesAll =
      model !== undefined && !ENGLISH_ONLY.includes(nameOf(model)) && multilingualModel === undefined;
    this.#english = indexOf(model ?? ENGLISH_MODEL, !servesAll);
    this.#multilingual = servesAll ? this.#english : indexOf(multilingualModel ?? MULTILINGUAL_MODEL, false);
  }

  get isClosed(): boolean {
    return this.#closing.signal.aborted;
  }

  /** Lets the model load in its thread while the skills load in this one. */
  async preload(): Promise<void> {
    if (typeof this.#english.model.source === 'string') await this.#english.preload();
  }

  /** As `update`, with the examples file read again. A broken one changes nothing. */
  async reload(change: { catalog?: Catalog; examples?: LessonsBySkill } = {}): Promise<IndexReport> {
    return this.update({ ...change, expansions: await Expansions.read(this.options) });
  }

  /** Replaces the catalog, its added examples, or both. */
  update(change: {
    catalog?: Catalog;
    examples?: LessonsBySkill;
    expansions?: Expansions;
  }): Promise<IndexReport> {
    return this.#updates.run(async () => {
      const {
        catalog = this.snapshot.catalog,
        examples = this.#examples,
        expansions = this.expansions,
      } = change;
      this.#examples = examples;
      this.expansions = expansions;
      const { indexDir, onWarning } = this.options;
      const documents = catalog.skills.map((skill) =>
        this.#documentOf(skill, [...expansions.of(skill), ...(examples.get(skill.name) ?? [])]),
      );
      const next = new Snapshot(catalog, documents);
      const embeddedBefore = this.#embedded();
      const faults: string[] = [];
      const note = (error: unknown) => void faults.push(messageOf(error));

      const main = this.#modelFor(next, true);
      const inUse = this.#models().filter(
        (model) => model.isReady || (model === main && this.#waitsFor(model)),
      );
      const building = [main, ...inUse].map((model) => this.#attempt(next, model).result);
      next.pool();
      for (const built of new Set(building.slice(1))) await built.catch(note);
      this.snapshot = next;

      for (const model of inUse) await model.save().catch(note);
      const changes = indexDir ? await updateManifest(indexDir, catalog.skills).catch(note) : undefined;
      for (const fault of faults) onWarning?.(fault);
      this.report = {
        skills: documents.length,
        ...changes,
        embedded: this.#embedded() - embeddedBefore,
        faults,
      };
      return this.report;
    });
  }

  /** The catalog's vectors in the model that suits it and the request. */
  async vectors(snapshot: Snapshot, isEnglishRequest: boolean): Promise<Vectors> {
    const model = this.#modelFor(snapshot, isEnglishRequest);
    const { result, isPending } = this.#attempt(snapshot, model);
    if (!isPending || this.#waitsFor(model)) return result;
    throw new SkillRouterError('model_unavailable', `The model ${model.model.name} is still loading.`);
  }

  /** Whether some requests are being ranked by keywords alone. Asking also has a failed model tried again, if due. */
  checkDegraded(): boolean {
    return this.#models().filter((index) => this.#checkDegraded(index)).length > 0;
  }

  /** For another catalog, kept in memory. `abandon` it when done: closing would close the models. */
  sibling(changes?: Pick<IndexerOptions, 'waitForModel'>): Indexer {
    return new Indexer({ ...this.options, ...changes, indexDir: undefined }, this);
  }

  /** Stops any embedding that is under way. */
  abandon(): void {
    this.#closing.abort();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#models().map((model) => model.close()));
    await this.#updates.idle();
  }

  #checkDegraded(index: ModelIndex): boolean {
    const attempt = this.snapshot.attemptAt(index);
    if (attempt?.isPending) return index.model.isFailing || !this.#waitsFor(index);
    if (attempt?.failedAt) {
      this.#attempt(this.snapshot, index);
      return true;
    }
    if (index.model.isFailing) index.model.probe();
    return index.model.isFailing;
  }

  #attempt(snapshot: Snapshot, model: ModelIndex) {
    return snapshot.vectors(model, async () => {
      const vectors = await model.cover(snapshot.documents);
      // `update` reports a failure to save. For a model that a request brought in, it only costs time later.
      model.save().catch(() => undefined);
      return vectors;
    });
  }

  #modelFor(snapshot: Snapshot, isEnglishRequest: boolean): ModelIndex {
    return isEnglishRequest && snapshot.isEnglish ? this.#english : this.#multilingual;
  }

  #waitsFor(model: ModelIndex): boolean {
    return model === this.#english || this.options.waitForModel !== false;
  }

  #models(): ModelIndex[] {
    return [...new Set([this.#english, this.#multilingual])];
  }

  #embedded(): number {
    return this.#models().reduce((sum, model) => sum + model.embedded, 0);
  }

  #documentOf(skill: Skill, examples: string[]): SkillDocument {
    const added = examples.join('\n');
    const known = this.#documents.get(skill);
    const document = known?.added === added ? known.document : documentOf(skill, examples);
    this.#documents.set(skill, { added, document });
    return document;
  }
}
