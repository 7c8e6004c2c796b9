import { stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { glob } from 'tinyglobby';
import { type DataDocument, readDataFile, type ValuePath } from '../common/data-file.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { isObject, toArray } from '../common/json.js';
import { readDefinition, type SourcedSkill } from './definition.js';
import { loadModule } from './load-module.js';
import type { Skill } from './skill.js';
import { isSkillMd, loadSkillMd } from './skill-md.js';

/** A skill, a tool definition in any provider's shape, or the path of a file or folder of them. */
export type SkillSource = Skill | object | string;

const CODE = ['.ts', '.mts', '.js', '.mjs', '.cjs'];
const DATA = ['.json', '.jsonl', '.ndjson', '.yaml', '.yml'];
const WORKFLOW = /\.workflow\.ya?ml$/i;
const NOT_SKILLS = [
  '**/node_modules/**',
  '**/_*',
  '**/_*/**',
  '**/*.{d,test,spec}.*',
  '**/{package,package-lock,tsconfig}.json',
];

export async function loadSkills(sources: SkillSource | readonly SkillSource[]): Promise<SourcedSkill[]> {
  const loaded: SourcedSkill[][] = [];
  for (const [at, source] of toArray<SkillSource>(sources).entries()) {
    loaded.push(
      typeof source === 'string' ? await loadPath(source) : [readDefinition(source, () => `skills[${at}]`)],
    );
  }
  return loaded.flat();
}

async function loadPath(path: string): Promise<SourcedSkill[]> {
  const found = await stat(path).catch(() => {
    throw new SkillRouterError('invalid_catalog', `${path}: no such file or folder. Check the skills path.`);
  });
  if (!found.isDirectory()) return loadFile(path);

  const files = await glob([`**/*{${[...CODE, ...DATA]}}`, '**/skill.md'], {
    cwd: path,
    ignore: NOT_SKILLS,
    caseSensitiveMatch: false,
  });
  // All else in a SKILL.md's folder is its material, and must not be run.
  const bundles = new Set(files.filter(isSkillMd).map((file) => dirname(file)));
  const isInside = (folder: string): boolean =>
    bundles.has(folder) || (folder !== '.' && isInside(dirname(folder)));
  const loaded: SourcedSkill[][] = [];
  for (const file of files.sort()) {
    if (isSkillMd(file) || !isInside(dirname(file))) loaded.push(await loadFile(join(path, file)));
  }
  return loaded.flat();
}

async function loadFile(file: string): Promise<SourcedSkill[]> {
  const extension = extname(file).toLowerCase();
  try {
    if (isSkillMd(file)) return await loadSkillMd(file);
    if (CODE.includes(extension)) return await loadModule(file);
    if (WORKFLOW.test(file)) return (await readDataFile(file)).map((document) => workflowIn(document, file));
    if (DATA.includes(extension))
      return (await readDataFile(file)).flatMap((document) => definitionsIn(document));
    throw new Error(
      `${file}: not a kind of skill file. Use SKILL.md, or one of ${[...CODE, ...DATA].join(', ')}.`,
    );
  } catch (error) {
    throw new SkillRouterError('invalid_catalog', messageOf(error), { cause: error });
  }
}

/** Enough to route to it. The application checks its steps, and makes it run. */
function workflowIn(workflow: DataDocument, file: string): SourcedSkill {
  const {
    name = basename(file).replace(WORKFLOW, ''),
    description,
    examples,
    notFor,
    parameters,
  } = isObject(workflow.value) ? workflow.value : {};
  return {
    ...readDefinition({ name, description, examples, notFor, parameters }, () => workflow.locate()),
    workflow,
  };
}

/** One definition, a list of them, or either under `tools`. */
function definitionsIn(document: DataDocument, value = document.value, path: ValuePath = []): SourcedSkill[] {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap((item, at) => definitionsIn(document, item, [...path, at]));
  if (isObject(value) && Array.isArray(value.tools)) {
    return definitionsIn(document, value.tools, [...path, 'tools']);
  }
  return [readDefinition(value, () => document.locate(path))];
}
