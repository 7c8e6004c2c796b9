import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Jiti, ModuleCache as JitiCache } from 'jiti';
import { isObject } from '../common/json.js';
import { packagePath } from '../common/package.js';
import { cacheDirectory } from '../common/user-cache.js';

/** One run of a file. */
interface Instance {
  file: string;
  module: JitiCache[string];
  text: string | undefined;
  isSkill?: boolean;
  imports?: string[];
}

/** A module's exported `close`. */
export interface Closer {
  file: string;
  close(): unknown;
}

const SPECIFIER = /\b(?:from|import|require)[\s(]*["'`]([^"'`\n]+)["'`]/g;

function textOf(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return undefined;
  }
}

/** One that takes arguments closes something else, such as a ticket. */
function closeOf({ module: { exports } }: Instance): Closer['close'] | undefined {
  const close = isObject(exports) ? exports.close : undefined;
  return typeof close === 'function' && close.length === 0 ? (close as Closer['close']) : undefined;
}

/** The modules that skills are made of. A helper is one instance, kept until it or one of its imports changes. */
export class ModuleCache {
  readonly #live = new Map<string, Instance>();
  /** Those that the load under way replaces. */
  #aside: Instance[] = [];
  #jiti?: Jiti;

  /** jiti looks here for each import, also one that a skill makes while it runs. */
  readonly #cache = new Proxy<JitiCache>(
    {},
    {
      get: (_, file: string) => this.#live.get(resolve(file))?.module,
      set: (_, name: string, module: Instance['module']) => {
        const file = resolve(name);
        this.#live.set(file, { file, module, text: textOf(file) });
        return true;
      },
    },
  );

  /** Starts a load, in which skill files and changed helpers run afresh. `commit` or `rollBack` ends it. */
  begin(): void {
    this.#aside = this.#remove(
      ({ file, text, isSkill, module }) => isSkill || !module.loaded || text !== textOf(file),
    );
  }

  /** What a skill file exports. */
  async run(file: string, text: string): Promise<unknown> {
    const { createJiti } = await import('jiti');
    this.#jiti ??= createJiti(import.meta.url, {
      moduleCache: false,
      interopDefault: false,
      fsCache: cacheDirectory('compiled'),
      // Given ready, so that a skill anywhere can import or require it.
      virtualModules: { 'skill-router': await import(pathToFileURL(packagePath('dist/index.js')).href) },
    });
    // Node would import plain ES modules itself, and never let go of its first copy.
    const options = { filename: file, async: true, forceTranspile: true, cache: this.#cache };
    if (!this.#live.has(file)) await this.#jiti.evalModule(text, options);
    const instance = this.#live.get(file);
    if (instance) instance.isSkill = true;
    return instance?.module.exports;
  }

  /** Gives what closes the modules that were replaced, and those that no skill imports any more. */
  commit(): Closer[] {
    const used = new Set([...this.#live.values()].filter(({ isSkill }) => isSkill).map(({ file }) => file));
    for (const file of used) for (const other of this.#importsOf(this.#live.get(file))) used.add(other);
    return this.#closers([...this.#aside.splice(0), ...this.#remove(({ file }) => !used.has(file))]);
  }

  /** Puts the old modules back, and gives what closes the new. */
  rollBack(): Closer[] {
    const replaced = new Set(this.#aside.map(({ file }) => file));
    const dropped = this.#remove(
      ({ file, isSkill, module }) => isSkill || !module.loaded || replaced.has(file),
    );
    for (const instance of this.#aside.splice(0)) this.#live.set(instance.file, instance);
    return this.#closers(dropped);
  }

  /** Gives what closes them all. */
  clear(): Closer[] {
    return this.#closers(this.#remove(() => true));
  }

  /** Takes out those that pass `test`, and all that import them. */
  #remove(test: (instance: Instance) => boolean): Instance[] {
    const all = [...this.#live.values()];
    const removed = new Set(all.filter(test));
    const importers = new Map<string, Instance[]>();
    for (const instance of removed.size > 0 ? all : [])
      for (const file of this.#importsOf(instance))
        (importers.get(file) ?? importers.set(file, []).get(file))?.push(instance);
    for (const { file } of removed) for (const other of importers.get(file) ?? []) removed.add(other);
    for (const { file } of removed) this.#live.delete(file);
    return [...removed];
  }

  /** jiti records only a module's first importer, so the rest are read from the text. */
  #importsOf(instance?: Instance): string[] {
    if (!instance) return [];
    instance.imports ??= [...(instance.text ?? '').matchAll(SPECIFIER)].flatMap(([, specifier]) => {
      const url = this.#jiti?.esmResolve(specifier, { parentURL: pathToFileURL(instance.file), try: true });
      return url?.startsWith('file:') ? fileURLToPath(url) : [];
    });
    return [...instance.imports, ...instance.module.children.map(({ filename }) => resolve(filename))];
  }

  /** Each module comes before those that it imports, which it may need in order to close. */
  #closers(instances: Instance[]): Closer[] {
    const waiting = new Map(instances.map((instance) => [instance.file, instance]));
    // A module may export another's `close` as its own.
    const taken = new Set([...this.#live.values()].map(closeOf));
    const closers: Closer[] = [];
    const visit = (file: string) => {
      const instance = waiting.get(file);
      if (!instance) return;
      waiting.delete(file);
      for (const other of this.#importsOf(instance)) visit(other);
      const close = closeOf(instance);
      if (close && !taken.has(close)) closers.unshift({ file, close: close.bind(instance.module.exports) });
      taken.add(close);
    };
    if (instances.some(closeOf)) for (const { file } of instances) visit(file);
    return closers;
  }
}
