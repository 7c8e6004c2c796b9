import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { loadSkills } from '../../src/catalog/load.js';
import type { Skill } from '../../src/catalog/skill.js';
import { readDataFile } from '../../src/common/data-file.js';
import { type Case, readCases } from '../../src/quality/cases.js';

/** Where a set says so: why a request is hard, and its language. */
export type LabelledCase = Case & { kind?: string; lang?: string };

export interface LabelledSet {
  name: string;
  skills: Skill[];
  cases: LabelledCase[];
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
    const hasTools = existsSync(path('tools.jsonl'));
    const skills = await skillsIn(hasTools ? path('tools.jsonl') : 'skills');
    sets.push({ name, hasTools, skills, ...(await casesIn(join(folder, name))) });
  }
  return sets;
}

export const skillsIn = async (path: string) => (await loadSkills(path)).map(({ skill }) => skill);

export async function casesIn(folder: string): Promise<Pick<LabelledSet, 'cases' | 'noTool' | 'feedback'>> {
  const read = async (name: string): Promise<LabelledCase[]> => {
    const file = join(folder, name);
    if (!existsSync(file)) return [];
    const [cases, lines] = await Promise.all([readCases(file), readDataFile(file)]);
    return cases.map((one, at) => ({ ...(lines[at].value as LabelledCase), ...one }));
  };
  const all = [...(await read('queries.jsonl')), ...(await read('no_tool.jsonl'))];
  return {
    cases: all.filter(({ expected }) => expected.length > 0),
    noTool: all.filter(({ expected }) => expected.length === 0),
    feedback: await read('feedback.jsonl'),
  };
}

/** These sets stand for real use. Nothing is ever trained or fitted on them. */
export const isEveryday = ({ name }: { name: string }) => name.startsWith('everyday');

export function withExamples(skills: Skill[], feedback: Case[]): Skill[] {
  const examplesOf = (name: string) =>
    feedback.filter(({ expected }) => expected.includes(name)).map(({ query }) => query);
  return skills.map((skill) => ({
    ...skill,
    examples: [...(skill.examples ?? []), ...examplesOf(skill.name)],
  }));
}

export const percent = (share: number) => Number((100 * share).toFixed(1));
