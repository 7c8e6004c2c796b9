import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Skill } from '../catalog/skill.js';
import { replaceFile } from '../common/files.js';
import { hashOf } from '../common/hash.js';

const FILE = 'expansions.json';

const keyOf = ({ name, description, parameters }: Skill) =>
  hashOf(JSON.stringify([name, description, parameters]));

/** Examples that an LLM wrote, filed by the content of their skill, so that an edit retires them. */
export class Expansions {
  private constructor(
    private readonly path: string,
    private readonly byContent: Map<string, string[]>,
  ) {}

  static async read(indexDir: string): Promise<Expansions> {
    const path = join(indexDir, FILE);
    const saved = await readFile(path, 'utf8')
      .then((text) => new Map<string, string[]>(JSON.parse(text)))
      .catch(() => new Map<string, string[]>());
    return new Expansions(path, saved);
  }

  of(skill: Skill): string[] | undefined {
    return this.byContent.size === 0 || skill.examples?.length ? undefined : this.byContent.get(keyOf(skill));
  }

  set(skill: Skill, examples: string[]): void {
    this.byContent.set(keyOf(skill), examples);
  }

  async save(): Promise<void> {
    await replaceFile(this.path, (temporary) => writeFile(temporary, JSON.stringify([...this.byContent])));
  }
}
