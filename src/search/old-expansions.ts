import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Skill } from '../catalog/skill.js';
import { replaceFile } from '../common/files.js';
import { hashOf } from '../common/hash.js';

const keyOf = ({ name, description, parameters }: Skill) =>
  hashOf(JSON.stringify([name, description, parameters]));

/** Examples that version 0.1 kept in the index folder, filed by the content of their skill. */
export class OldExpansions {
  private constructor(
    private readonly path: string,
    private readonly byContent: Map<string, string[]>,
  ) {}

  static async read(indexDir: string): Promise<OldExpansions> {
    const path = join(indexDir, 'expansions.json');
    const saved = await readFile(path, 'utf8')
      .then((text) => new Map<string, string[]>(JSON.parse(text)))
      .catch(() => new Map<string, string[]>());
    return new OldExpansions(path, saved);
  }

  of(skill: Skill): string[] | undefined {
    return this.byContent.size === 0 ? undefined : this.byContent.get(keyOf(skill));
  }

  /** The rest stay: they cannot be given a name until their skills are back. */
  async remove(skills: readonly Skill[]): Promise<void> {
    if (skills.length === 0) return;
    for (const skill of skills) this.byContent.delete(keyOf(skill));
    if (this.byContent.size === 0) return rm(this.path, { force: true });
    await replaceFile(this.path, (temporary) => writeFile(temporary, JSON.stringify([...this.byContent])));
  }
}
