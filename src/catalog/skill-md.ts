import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, resolve, sep } from 'node:path';
import { glob } from 'tinyglobby';
import { readText } from '../common/files.js';
import { readDefinition, type SourcedSkill } from './definition.js';
import { readMarkdown } from './front-matter.js';
import { SkillError } from './skill-error.js';

export const isSkillMd = (file: string) => basename(file).toLowerCase() === 'skill.md';

const MAX_FILE_BYTES = 2 ** 20;
const FILES_LISTED = 100;
const FILE_PAGE_LENGTH = 50_000;
/** At any depth, since some put it under `metadata`. */
const DISABLING =
  /(?:^|[{,])[ \t]*["']?disable[-_ ]?model[-_ ]?invocation["']?[ \t]*[:：]\s*["']?(?:true|yes|y|on|1)\b/im;

async function readInside(folder: string, file: string): Promise<string> {
  const [root, path] = await Promise.all([realpath(folder), realpath(resolve(folder, file)).catch(() => '')]);
  const found = path.startsWith(root + sep) ? await stat(path) : undefined;
  if (!found?.isFile())
    throw new SkillError(`This skill has no file "${file}".`, {
      hint: 'Give a path from its list of files.',
    });
  if (found.size > MAX_FILE_BYTES)
    throw new SkillError(`"${file}" is over the limit of ${MAX_FILE_BYTES} bytes.`);
  return readText(path).catch(() => {
    throw new SkillError(`"${file}" is not a text file.`);
  });
}

/** A folder in the Agent Skills format. Calling it gives its instructions, or one of its files. */
export async function loadSkillMd(file: string): Promise<SourcedSkill[]> {
  const text = await readText(file).catch(() => {
    throw new Error(`${file}: could not be read. Save it as UTF-8.`);
  });
  const { fields, frontMatter, body } = readMarkdown(text);
  if (DISABLING.test(frontMatter)) return [];
  if (!text.trim()) throw new Error(`${file}: it is empty.`);
  // What is missing may be the line that disables it.
  if (!frontMatter && /^\s*---\s+[\w-]+:/.test(text))
    throw new Error(`${file}: its front matter has no end. Close it with a line of "---".`);

  const folder = dirname(resolve(file));
  const firstParagraph = body.split(/\n\s*\n/).find((paragraph) => !paragraph.startsWith('#'));
  const skill = {
    name: fields.get('name') || basename(folder),
    description: [fields.get('description') || firstParagraph, fields.get('whentouse')]
      .filter(Boolean)
      .join(' ')
      .trim(),
    background: body,
    parameters: {
      type: 'object',
      properties: {
        file: {
          type: 'string',
          description: 'A bundled file to read. Leave it out first, to get the instructions.',
        },
      },
    },
    effect: 'read',
    summaryLimit: body.length + FILE_PAGE_LENGTH,
    async run({ file: wanted }: { file?: string }) {
      if (wanted) return readInside(folder, wanted);
      const files = (
        await glob('**', { cwd: folder, ignore: ['**/node_modules/**'], followSymbolicLinks: false })
      ).filter((name) => !isSkillMd(name));
      return files.length > 0
        ? `${body}\n\nTo read one of its files, call this again with "file": ${files.sort().slice(0, FILES_LISTED).join(', ')}`
        : body;
    },
  };
  return [{ ...readDefinition(skill, () => file), isDocument: true }];
}
