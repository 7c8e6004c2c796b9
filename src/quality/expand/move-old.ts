import type { Skill } from '../../catalog/skill.js';
import type { IndexedRouter } from '../../routing/indexed-router.js';
import { copyToIndex } from '../../search/expansions.js';
import { OldExpansions } from '../../search/old-expansions.js';
import { ExamplesFile } from './examples-file.js';
import { guessLanguage } from './languages.js';

/** Moves what version 0.1 left in the index folder into the examples file, and gives the skills that had any. */
export async function moveOldExamples(
  { catalog, indexer }: IndexedRouter,
  { examplesFile, indexDir, dryRun }: { examplesFile: string; indexDir: string; dryRun?: boolean },
): Promise<Skill[]> {
  const old = await OldExpansions.read(indexDir);
  const skills = catalog.skills.filter((skill) => old.of(skill) && !indexer.expansions.isWritten(skill));
  if (skills.length === 0 || dryRun) return skills;
  await new ExamplesFile(examplesFile).add(
    skills.map((skill) => {
      const examples = old.of(skill) ?? [];
      return { skill, examples, language: guessLanguage(examples.join(' ')) };
    }),
  );
  await copyToIndex(examplesFile, indexDir);
  await old.remove(skills);
  await indexer.reload();
  return skills;
}
