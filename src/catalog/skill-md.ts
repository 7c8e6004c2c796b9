import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, resolve, sep } from 'node:path';
import { glob } from 'tinyglobby';
import { parseYaml } from '../common/data-file.js';
import { readText } from '../common/files.js';
import { isObject, type JsonObject } from '../common/json.js';
import { readDefinition, type SourcedSkill } from './definition.js';
import { SkillError } from './skill-error.js';

export const isSkillMd = (file: string) => basename(file).toLowerCase() === 'skill.md';

const MAX_FILE_BYTES = 2 ** 20;
const FILES_LISTED = 100;
const FILE_PAGE_LENGTH = 50_000;
const FRONT_MATTER = /^\s*---[ \t]*\n(?:(.*?)\n)??---[ \t]*(?:\n|$)/s;

/** Real files are often not valid YAML as a whole, so each field is read alone, and as plain text if need be. */
function fieldsOf(frontMatter: string): JsonObject {
  const fields = frontMatter.split(/^(?=[\w-]+:)/m).flatMap((entry) => {
    const [, key, text] = entry.match(/^([\w-]+):(.*)/s) ?? [];
    try {
      const [{ value }] = parseYaml(entry, '');
      if (isObject(value) && !isObject(value[key])) return [[key.toLowerCase(), value[key]]];
    } catch {}
    return key ? [[key.toLowerCase(), text.replace(/\s+/g, ' ').trim()]] : [];
  });
  return Object.fromEntries(fields);
}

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
  const [head = '', frontMatter = ''] = text.replace(/\r\n?/g, '\n').match(FRONT_MATTER) ?? [];
  const body = text.replace(/\r\n?/g, '\n').slice(head.length).trim();
  const fields = fieldsOf(frontMatter);
  if (String(fields['disable-model-invocation']) === 'true') return [];

  const folder = dirname(resolve(file));
  const firstParagraph = body.split(/\n\s*\n/).find((paragraph) => !paragraph.startsWith('#'));
  const skill = {
    name: String(fields.name ?? '').trim() || basename(folder),
    description: [fields.description ?? firstParagraph, fields.when_to_use]
      .flat()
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
