import { unwatchFile, watchFile } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Skill } from '../catalog/skill.js';
import { replaceFile } from '../common/files.js';
import { hashOf } from '../common/hash.js';

export interface CatalogChanges {
  added: string[];
  changed: string[];
  removed: string[];
  unchanged: number;
}

const MANIFEST = 'skills.json';
/** Written by a reindex alone, so that servers that share a folder do not set each other reloading. */
const STAMP = 'reindexed-at';
const POLL_MS = 250;

/** Records which skills the folder indexes, and says how they differ from those that it did. */
export async function updateManifest(directory: string, skills: readonly Skill[]): Promise<CatalogChanges> {
  const path = join(directory, MANIFEST);
  const before = await readFile(path, 'utf8')
    .then((text) => new Map<string, string>(JSON.parse(text)))
    .catch(() => new Map<string, string>());
  const after = new Map(skills.map((skill) => [skill.name, hashOf(JSON.stringify(skill))]));

  const names = [...after.keys()];
  const added = names.filter((name) => !before.has(name));
  const changed = names.filter((name) => before.has(name) && before.get(name) !== after.get(name));
  const removed = [...before.keys()].filter((name) => !after.has(name));
  if (added.length + changed.length + removed.length > 0) {
    await replaceFile(path, (temporary) => writeFile(temporary, JSON.stringify([...after])));
  }
  return { added, changed, removed, unchanged: names.length - added.length - changed.length };
}

export async function announceReindex(directory: string): Promise<void> {
  await replaceFile(join(directory, STAMP), (temporary) => writeFile(temporary, new Date().toISOString()));
}

/** Calls `listener` after each reindex, until the returned function is called. Polling also works on shared mounts. */
export function onReindex(directory: string, listener: () => void): () => void {
  const path = join(directory, STAMP);
  const onChange = ({ mtimeMs }: { mtimeMs: number }) => mtimeMs > 0 && listener();
  watchFile(path, { interval: POLL_MS, persistent: false }, onChange);
  return () => unwatchFile(path, onChange);
}
