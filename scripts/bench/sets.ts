import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { loadSkills } from '../../src/catalog/load.js';
import type { Skill } from '../../src/catalog/skill.js';
import { type Case, readCases } from '../../src/quality/cases.js';

export interface LabelledSet {
  name: string;
  skills: Skill[];
  cases: Case[];
  /** Other labelled requests, to be used as examples. */
  feedback: Case[];
  /** Requests that need no skill. */
  noTool: Case[];
  /** Whether it has tools of its own. Otherwise it is about the bundled skills. */
  hasTools: boolean;
}

/** Every subfolder that has a `queries.jsonl`. */
export async function readSets(folder: string | undefined): Promise<LabelledSet[]> {
  if (!folder)
    throw new Error('Name the folder of data sets: each a folder with tools.jsonl and queries.jsonl.');
  const sets: LabelledSet[] = [];
  for (const name of (await readdir(folder)).sort()) {
    const path = (file: string) => join(folder, name, file);
    if (!existsSync(path('queries.jsonl'))) continue;
    const casesIn = (file: string) => (existsSync(path(file)) ? readCases(path(file)) : []);
    const hasTools = existsSync(path('tools.jsonl'));
    const all = [...(await casesIn('queries.jsonl')), ...(await casesIn('no_tool.jsonl'))];
    sets.push({
      name,
      hasTools,
      skills: (await loadSkills(hasTools ? path('tools.jsonl') : 'skills')).map(({ skill }) => skill),
      cases: all.filter(({ expected }) => expected.length > 0),
      noTool: all.filter(({ expected }) => expected.length === 0),
      feedback: await casesIn('feedback.jsonl'),
    });
  }
  return sets;
}

export function withExamples(skills: Skill[], feedback: Case[]): Skill[] {
  const examplesOf = (name: string) =>
    feedback.filter(({ expected }) => expected.includes(name)).map(({ query }) => query);
  return skills.map((skill) => ({
    ...skill,
    examples: [...(skill.examples ?? []), ...examplesOf(skill.name)],
  }));
}

export const percent = (share: number) => Number((100 * share).toFixed(1));
