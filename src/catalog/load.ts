import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, extname } from 'node:path';
import { readDataFile } from '../common/data-file.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { readText } from '../common/files.js';
import { isObject, toArray } from '../common/json.js';
import { readDefinition, type SourcedSkill } from './definition.js';
import { type CatalogFault, describeFault, mayBeLeftOut } from './faults.js';
import { CODE, DATA, type FoundFile, findFiles } from './folder.js';
import { loadDefinitions, readTool, unreadable, WORKFLOW, workflowIn } from './load-data.js';
import { hiddenFault, ModuleReader } from './load-module.js';
import { ModuleCache } from './module-cache.js';
import type { Skill } from './skill.js';
import { isSkillMd, loadSkillMd } from './skill-md.js';
import { unmatchedTranslations } from './translate-keys.js';

/**
 * A skill, a tool definition in any provider's shape, or the path of a file or folder of them.
 * @example
 * const skills: SkillSource[] = ['skills', { name: 'ping', description: 'Checks the line.' }];
 */
export type SkillSource = Skill | object | string;

export interface Loaded {
  entries: SourcedSkill[];
  faults: CatalogFault[];
  /** By the file's real path. */
  byFile: ReadonlyMap<string, SourcedSkill[]>;
}

export interface ReadOptions {
  /** Files and folders of our own, such as the index, which may lie among the skills. */
  excluded?: readonly (string | undefined)[];
  /** Skills come from elsewhere too, so it is no error if faults leave none here. */
  mayBeEmpty?: boolean;
  modules?: ModuleCache;
  /** What each file gave at the last load. */
  before?: Loaded['byFile'];
  /** Is given each skill of a module, and gives what stands for it. */
  adopt?(entry: SourcedSkill): SourcedSkill;
}

/** For a single load, in which any fault is an error. */
export async function loadSkills(sources: SkillSource | readonly SkillSource[]): Promise<SourcedSkill[]> {
  const { entries, faults } = await readSources(sources);
  if (faults.length > 0) throw refusal(faults);
  return entries;
}

const refusal = (faults: CatalogFault[]) =>
  new SkillRouterError('invalid_catalog', faults.map(describeFault).join('\n'));

/** What is odd is left out, with a fault. Code that runs is the user's own, so a mistake in that is an error. */
export async function readSources(
  sources: SkillSource | readonly SkillSource[],
  options: ReadOptions = {},
): Promise<Loaded> {
  const reading = new Reading(options);
  const { faults, byFile } = reading;
  const groups: SourcedSkill[][] = [];
  for (const [at, source] of toArray<SkillSource>(sources).entries()) {
    const place = () => `skills[${at}]`;
    if (typeof source === 'string') groups.push(await reading.path(source));
    else if (isObject(source) && !source.run) groups.push(readTool(source, place, faults));
    else groups.push([readDefinition(source, place)]);
  }
  const entries = groups.flat();
  const broken = faults.filter(({ rule, isUnreadable }) => isUnreadable || rule === 'tool-skipped');
  if (entries.length === 0 && broken.length > 0 && !options.mayBeEmpty) throw refusal(broken);
  return { entries, faults: faults.concat(entries.flatMap(unmatchedTranslations)), byFile };
}

class Reading {
  readonly faults: CatalogFault[] = [];
  readonly byFile = new Map<string, SourcedSkill[]>();
  readonly #modules: ModuleReader;

  constructor(private readonly options: ReadOptions) {
    this.#modules = new ModuleReader(options.modules ?? new ModuleCache());
  }

  async path(path: string): Promise<SourcedSkill[]> {
    const found = await stat(path).catch(() => {
      throw new SkillRouterError(
        'invalid_catalog',
        `${path}: no such file or folder. Check the skills path.`,
      );
    });
    try {
      const files: FoundFile[] = found.isDirectory()
        ? await findFiles(path, await this.#excluded(), this.faults)
        : [{ path, real: await realpath(path).catch(() => path), setting: 'named' }];
      const groups: SourcedSkill[][] = [];
      for (const file of files) groups.push(await this.#file(file));
      if (!files.some(({ real }) => this.byFile.has(real)))
        this.faults.push({ rule: 'source-empty', place: path, message: 'No skills were loaded from it.' });
      return groups.flat();
    } catch (error) {
      throw new SkillRouterError('invalid_catalog', messageOf(error), { cause: error });
    }
  }

  async #excluded(): Promise<Set<string>> {
    const paths = (this.options.excluded ?? []).map((path) => (path ? realpath(path).catch(() => '') : ''));
    return new Set(await Promise.all(paths));
  }

  async #file(file: FoundFile): Promise<SourcedSkill[]> {
    const { path, real } = file;
    if (this.byFile.has(real)) return [];
    const before = this.options.before?.get(real) ?? [];
    const faults: CatalogFault[] = [];
    const entries = await this.#entriesOf(file, before.length > 0, faults);

    // A file that is being saved is empty or cut short for a moment.
    if (
      before.length > 0 &&
      entries.length + faults.length === 0 &&
      !(await readText(path).catch(() => '')).trim()
    )
      faults.push({ rule: 'file-skipped', place: path, message: 'It is empty.', isUnreadable: true });
    const names = new Set(faults.length > 0 ? entries.map(({ skill }) => skill.name) : []);
    const kept = before.filter(({ skill }) => mayBeLeftOut(faults, skill.name) && !names.has(skill.name));
    if (kept.length > 0) faults[0].message += ' What the file gave before is still in use.';

    for (const fault of faults) this.faults.push(fault);
    const all = entries.concat(kept);
    if (all.length > 0) this.byFile.set(real, all);
    return all;
  }

  async #entriesOf(file: FoundFile, wasSkill: boolean, faults: CatalogFault[]): Promise<SourcedSkill[]> {
    const { path, setting } = file;
    const extension = extname(path).toLowerCase();
    if (isSkillMd(path)) {
      return loadSkillMd(path).catch((error: unknown) => {
        faults.push({ ...unreadable(error, path), skill: basename(dirname(path)) });
        return [];
      });
    }
    if (CODE.includes(extension)) {
      const entries = await this.#modules.read(file, wasSkill, faults);
      return entries.map((entry) => this.options.adopt?.(entry) ?? entry);
    }
    if (WORKFLOW.test(path)) {
      if (setting !== 'hidden')
        return (await readDataFile(path)).map((document) => workflowIn(document, path));
      if (/^steps:/m.test(await readText(path).catch(() => ''))) faults.push(hiddenFault(path));
      return [];
    }
    if (DATA.includes(extension)) return loadDefinitions(file, faults);
    throw new Error(
      `${path}: not a kind of skill file. Use SKILL.md, or one of ${[...CODE, ...DATA].join(', ')}.`,
    );
  }
}
