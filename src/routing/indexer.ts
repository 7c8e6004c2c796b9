import { Catalog } from '../catalog/catalog.js';
import type { Skill } from '../catalog/skill.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { Queue } from '../common/queue.js';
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
import { updateManifest } from '../search/manifest.js';
import { ModelIndex, type Vectors } from '../search/model-index.js';
import type { IndexOptions, IndexReport } from './router.js';
import { Snapshot } from './snapshot.js';

export type SiblingOptions = Pick<IndexOptions, 'waitForModel' | 'indexDir' | 'onProgress' | 'onWarning'>;

/** Requests that should reach a skill, besides its own examples. */
export type LessonsBySkill = ReadonlyMap<string, readonly string[]>;

/** Prepares each new catalog aside, and swaps it in when it can be searched. */
export class Indexer {
  snapshot = new Snapshot(new Catalog([]), []);
  /** What the last update did. */
  report: IndexReport = { skills: 0, embedded: 0, faults: [] };
  expansions = new Expansions();
  lessons: LessonsBySkill = new Map();
  readonly #english: ModelIndex;
  readonly #multilingual: ModelIndex;
  readonly #updates = new Queue();
  readonly #closing = new AbortController();
  readonly #documents = new WeakMap<Skill, { added: string; document: SkillDocument }>();

  /** With a `parent`, it uses that one's models, and the vectors that it has. */
  constructor(
    readonly options: IndexOptions,
    parent?: Indexer,
  ) {
    const { indexDir: directory, model, multilingualModel, onProgress } = options;
    const place = { directory, onProgress, signal: this.#closing.signal };
    const indexOf = (source: ModelSource, englishOnly: boolean) =>
      new ModelIndex(new Model(source, onProgress), { ...place, englishOnly });
    if (parent) {
      this.#english = parent.#english.branch(place);
      this.#multilingual =
        parent.#multilingual === parent.#english ? this.#english : parent.#multilingual.branch(place);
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
  async reload(change: { catalog?: Catalog; lessons?: LessonsBySkill } = {}): Promise<IndexReport> {
    return this.update({ ...change, expansions: await Expansions.read(this.options) });
  }

  /** Replaces the catalog, its lessons, or both. */
  update(change: {
    catalog?: Catalog;
    lessons?: LessonsBySkill;
    expansions?: Expansions;
  }): Promise<IndexReport> {
    return this.#updates.run(async () => {
      const {
        catalog = this.snapshot.catalog,
        lessons = this.lessons,
        expansions = this.expansions,
      } = change;
      this.lessons = lessons;
      this.expansions = expansions;
      const { indexDir, onWarning } = this.options;
      const documents = catalog.skills.map((skill) =>
        this.#documentOf(skill, [...expansions.of(skill), ...(lessons.get(skill.name) ?? [])]),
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

  /** For another catalog, in memory unless told. `abandon` it when done: closing would close the models. */
  sibling(changes?: SiblingOptions): Indexer {
    return new Indexer({ ...this.options, indexDir: undefined, onProgress: undefined, ...changes }, this);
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
