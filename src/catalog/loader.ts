import { messageOf } from '../common/errors.js';
import { Queue } from '../common/queue.js';
import type { SourcedSkill } from './definition.js';
import { type Loaded, type ReadOptions, readSources, type SkillSource } from './load.js';
import { type Closer, ModuleCache } from './module-cache.js';
import { RunningCalls } from './running-calls.js';
import type { Skill } from './skill.js';

export interface LoaderOptions extends Pick<ReadOptions, 'excluded' | 'mayBeEmpty'> {
  onWarning(message: string): void;
}

/** Loads skills again and again, and closes the modules that each load leaves behind. */
export class SkillLoader {
  readonly #modules = new ModuleCache();
  readonly #calls = new RunningCalls();
  readonly #loads = new Queue();
  /** Modules to close, once the calls that may use them have ended. */
  readonly #retired = new Map<Closer[], Promise<void> | undefined>();
  #byFile: Loaded['byFile'] = new Map();
  #current = new Map<string, Skill>();
  /** How many loads have closed something. */
  #era = 0;

  constructor(private readonly options: LoaderOptions) {}

  /** Reads `sources`, and has `use` put them to work. If either fails, what was loaded before stays as it is. */
  load<T>(
    sources: SkillSource | readonly SkillSource[],
    use: (loaded: Loaded) => T | Promise<T>,
  ): Promise<T> {
    return this.#loads.run(async () => {
      const skills = new Map<string, Skill>();
      let era = Number.POSITIVE_INFINITY;
      const adopt = (entry: SourcedSkill): SourcedSkill => {
        const { name } = entry.skill;
        const skill = this.#calls.watch(entry.skill, () =>
          era < this.#era ? this.#current.get(name) : undefined,
        );
        if (!skills.has(name) && skill.run) skills.set(name, skill);
        return { ...entry, skill };
      };

      this.#modules.begin();
      let loaded: Loaded;
      let result: T;
      try {
        loaded = await readSources(sources, {
          ...this.options,
          modules: this.#modules,
          before: this.#byFile,
          adopt,
        });
        result = await use(loaded);
      } catch (error) {
        await this.#retire(this.#modules.rollBack());
        throw error;
      }
      const closers = this.#modules.commit();
      if (closers.length > 0) this.#era++;
      era = this.#era;
      this.#byFile = loaded.byFile;
      this.#current = skills;
      await this.#retire(closers);
      return result;
    });
  }

  async close(): Promise<void> {
    await this.#loads.idle();
    const batches = [...this.#retired.keys(), this.#modules.clear()].filter(({ length }) => length > 0);
    if (batches.length > 0) await this.#calls.endedOrOverdue();
    for (const closers of batches) await this.#close(closers);
  }

  /** A reload does not wait for calls in flight: one of them may be what asked for it. */
  async #retire(closers: Closer[]): Promise<void> {
    if (closers.length === 0) return;
    if (this.#calls.count === 0) return this.#close(closers);
    this.#retired.set(closers, undefined);
    void this.#calls.ended().then(() => this.#close(closers));
  }

  #close(closers: Closer[]): Promise<void> {
    const closeAll = async () => {
      for (const { file, close } of closers.splice(0)) {
        try {
          await close();
        } catch (error) {
          this.options.onWarning(`${file}: its close() failed. ${messageOf(error)}`);
        }
      }
    };
    const closing = this.#retired.get(closers) ?? closeAll().finally(() => this.#retired.delete(closers));
    this.#retired.set(closers, closing);
    return closing;
  }
}
