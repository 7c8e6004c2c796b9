import { existsSync } from 'node:fs';
import { copyFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Skill } from '../catalog/skill.js';
import { readSettingsFile } from '../common/data-file.js';
import { SkillRouterError } from '../common/errors.js';
import { replaceFile } from '../common/files.js';
import { hashOf } from '../common/hash.js';
import { objectSchema, Shape } from '../common/shape.js';
import { clip } from '../common/text.js';
import { OldExpansions } from './old-expansions.js';

const PROXY_PREFIX = 'proxy/';

export const EXAMPLES_FILE = 'skill-router.examples.yaml';
const COPY_IN_INDEX = 'examples.yaml';
/** This much of a description is shown to the LLM, so only an edit within it makes examples stale. */
export const DESCRIPTION_READ = 1500;

/** What the examples file has for one skill. */
export interface ExamplesEntry {
  examples?: string[] | null;
  /** By language: a mark of the description that the LLM saw, and then one of each line that it wrote. */
  written?: Record<string, string | null> | null;
}
export type ExamplesEntries = ReadonlyMap<string, ExamplesEntry | null>;

export interface ExpansionsOptions {
  examplesFile?: string;
  indexDir?: string;
  onWarning?: (message: string) => void;
}

const shape = new Shape<Record<string, ExamplesEntry | null>>('The examples', {
  type: 'object',
  additionalProperties: {
    ...objectSchema({
      examples: { type: ['array', 'null'], items: { type: 'string' } },
      written: { type: ['object', 'null'], additionalProperties: { type: ['string', 'null'] } },
    }),
    type: ['object', 'null'],
  },
});

export async function readExamplesFile(file: string): Promise<ExamplesEntries> {
  if (!/\.ya?ml$/i.test(file))
    throw new SkillRouterError('invalid_config', `${file}: the examples file must be named *.yaml or *.yml.`);
  return new Map(existsSync(file) ? Object.entries((await readSettingsFile(file, shape)).value) : []);
}

/** A tool that came through the proxy is filed under its caller, whose text must not reach another's routing. */
export const entryName = (name: string, caller?: string) =>
  caller === undefined ? name : `${PROXY_PREFIX}${encodeURIComponent(caller)}/${name}`;

export const descriptionMark = ({ description = '' }: Skill) =>
  hashOf(clip(description, DESCRIPTION_READ).replace(/\s+/g, ' ').trim()).slice(0, 8);

export const lineMark = (example: string) => hashOf(example).slice(0, 4);

/** The languages whose examples were written for another description than the skill has now. */
function staleLanguages(entry: ExamplesEntry | null | undefined, skill: Skill): string[] {
  return Object.entries(entry?.written ?? {})
    .filter(([, marks]) => marks && !marks.startsWith(descriptionMark(skill)))
    .map(([language]) => language);
}

/** For programs that are given the index folder alone, which then route as the command does. */
export async function copyToIndex(file: string, indexDir: string): Promise<void> {
  const copy = join(indexDir, COPY_IN_INDEX);
  if (existsSync(file)) await replaceFile(copy, (temporary) => copyFile(file, temporary));
  else await rm(copy, { force: true });
}

/** The examples that `reindex --expand` wrote, as they were when read. */
export class Expansions {
  #version?: string;

  constructor(
    private readonly entries: ExamplesEntries = new Map(),
    private readonly old?: OldExpansions,
  ) {}

  static async read({ examplesFile, indexDir, onWarning }: ExpansionsOptions): Promise<Expansions> {
    // The command looks for the usual file unasked. Any other name may be a slip.
    if (examplesFile && basename(examplesFile) !== EXAMPLES_FILE && !existsSync(examplesFile))
      onWarning?.(`${examplesFile} is not there. Check the path, or write it with "reindex --expand".`);
    const file = examplesFile ?? (indexDir && join(indexDir, COPY_IN_INDEX));
    return new Expansions(
      file ? await readExamplesFile(file) : undefined,
      indexDir ? await OldExpansions.read(indexDir) : undefined,
    );
  }

  /** The same for the same examples. */
  get version(): string {
    this.#version ??= hashOf(JSON.stringify([...this.entries]));
    return this.#version;
  }

  /** With a `caller`, the skill is one of the tools that they sent to the proxy. */
  of(skill: Skill, caller?: string): string[] {
    const inFile = this.entriesOf(skill, caller).flatMap(({ examples }) => examples ?? []);
    return this.isWritten(skill, caller) ? inFile : [...inFile, ...(this.old?.of(skill) ?? [])];
  }

  /** Whether the file has had the LLM's examples for it, and not only people's. */
  isWritten(skill: Skill, caller?: string): boolean {
    return this.entriesOf(skill, caller).some(({ written }) => written);
  }

  entriesOf(skill: Skill, caller?: string): ExamplesEntry[] {
    const own = this.entries.get(entryName(skill.name, caller));
    // A tool could be named like another caller's entry.
    const mayShare = caller !== undefined && !skill.name.startsWith(PROXY_PREFIX);
    const shared = mayShare ? this.entries.get(skill.name) : undefined;
    // A client's tool may have no more than its name in common with a skill of ours.
    return [own, staleLanguages(shared, skill).length === 0 && shared].flatMap((entry) => entry || []);
  }

  staleLanguages(skill: Skill, caller?: string): string[] {
    return staleLanguages(this.entries.get(entryName(skill.name, caller)), skill);
  }
}
