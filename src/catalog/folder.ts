import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, relative, sep } from 'node:path';
import { messageOf } from '../common/errors.js';
import type { CatalogFault } from './faults.js';
import { isSkillMd } from './skill-md.js';

export const CODE = ['.ts', '.mts', '.js', '.mjs', '.cjs'];
export const DATA = ['.json', '.jsonl', '.ndjson', '.yaml', '.yml'];

/** How far a file's place says that it is a skill. */
export type Setting =
  /** It was given as a source. */
  | 'named'
  /** In a folder that is kept for modules and definitions. */
  | 'own'
  /** In a repository or a plugin, among scripts and settings. */
  | 'collection'
  /** In a dot folder, and not under a `skills` folder there: most likely some other program's. */
  | 'hidden';

export interface FoundFile {
  path: string;
  /** With its links followed, so that one file has one name. */
  real: string;
  setting: Setting;
}

const NOT_ENTERED =
  /^(_.*|node_modules|site-packages|\.(git|hg|svn|jj|venv|tox|skill-router|cache|history|trash.*|next|nuxt|turbo|yarn|npm|pnpm-store|terraform|worktrees|\w+_cache))$/i;
const NOT_READ =
  /^[_.]|\.(d|test|spec)\.|^(package|package-lock|tsconfig)\.json$|^(pnpm-lock|skill-router(\.examples)?)\.yaml$/i;
const PLUGIN_MARK = /^\.\w+-plugin$/;

const isCandidate = (name: string) =>
  isSkillMd(name) || (!NOT_READ.test(name) && [...CODE, ...DATA].includes(extname(name).toLowerCase()));

function isInside(folders: ReadonlySet<string>, path: string): boolean {
  const parent = dirname(path);
  return parent !== path && (folders.has(parent) || isInside(folders, parent));
}

/** The files under `root` that may hold skills, those outside dot folders first. `excluded` holds real paths. */
export async function findFiles(root: string, excluded: ReadonlySet<string>, faults: CatalogFault[]) {
  const files: Omit<FoundFile, 'setting'>[] = [];
  const links: { path: string; location: string }[] = [];
  const seen = new Set(excluded);
  const bundles = new Set<string>();
  let isPlugin = false;

  const skip = (path: string) => (error: unknown) => {
    const message = `It could not be opened (${messageOf(error)}). It was left out.`;
    faults.push({ rule: 'file-skipped', place: path, message, isUnreadable: true });
  };
  async function take(path: string, real: string, isFolder: boolean): Promise<void> {
    if (seen.has(real)) return;
    seen.add(real);
    if (isFolder) await enter(path, real).catch(skip(path));
    else files.push({ path, real });
  }
  async function enter(folder: string, real: string): Promise<void> {
    const entries = await readdir(folder, { withFileTypes: true });
    if (entries.some(({ name }) => isSkillMd(name))) bundles.add(join(folder, '.')).add(real);
    for (const entry of entries) {
      const { name } = entry;
      isPlugin ||= PLUGIN_MARK.test(name);
      if (NOT_ENTERED.test(name)) continue;
      const [path, location] = [join(folder, name), join(real, name)];
      if (entry.isSymbolicLink()) links.push({ path, location });
      else if (entry.isDirectory() || (entry.isFile() && isCandidate(name)))
        await take(path, location, entry.isDirectory());
    }
  }
  async function follow(path: string, location: string): Promise<void> {
    const name = basename(path);
    try {
      const [real, target] = await Promise.all([realpath(path), stat(path)]);
      // A link to a folder above it is a loop, and would lead out to all that lies around the source.
      if (target.isDirectory() ? !isInside(new Set([real]), location) : target.isFile() && isCandidate(name))
        await take(path, real, target.isDirectory());
    } catch (error) {
      const mayBeFolder = !name.includes('.');
      if (isSkillMd(name) || ((mayBeFolder || isCandidate(name)) && !isInside(bundles, path)))
        skip(path)(error);
    }
  }

  const realRoot = await realpath(root);
  seen.add(realRoot);
  await enter(root, realRoot);
  // Links come last, so that a file is known by its own path if it has one here.
  for (const { path, location } of links) await follow(path, location);

  const isCollection = isPlugin || bundles.size > 0;
  const placed = files
    // All else in a SKILL.md's folder is its material, and must not be run.
    .filter(({ path, real }) => isSkillMd(path) || !(isInside(bundles, path) || isInside(bundles, real)))
    .map((file) => {
      const folders = relative(root, dirname(file.path)).split(sep);
      const dotAt = folders.findIndex((name) => name.startsWith('.'));
      const isHidden = dotAt >= 0 && !folders.slice(dotAt).some((name) => /^\.?skills$/i.test(name));
      const setting: Setting = isHidden ? 'hidden' : isCollection || dotAt >= 0 ? 'collection' : 'own';
      return { ...file, setting, order: `${dotAt < 0 ? 0 : 1}${file.path}` };
    });
  return placed.sort((a, b) => (a.order < b.order ? -1 : 1)) satisfies FoundFile[];
}
