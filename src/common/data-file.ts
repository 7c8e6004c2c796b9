import { extname } from 'node:path';
import { messageOf, SkillRouterError } from './errors.js';
import { readText } from './files.js';
import { requireNow } from './package.js';
import type { Shape } from './shape.js';

export type ValuePath = readonly (string | number)[];

/** One parsed value of a JSON, JSON Lines or YAML file. */
export interface DataDocument {
  value: unknown;
  /** `file:line` of the part at `path`, or of its nearest ancestor. */
  locate(path?: ValuePath): string;
}

export function readTextFile(file: string): Promise<string> {
  return readText(file).catch((error: unknown) => {
    const mend = error instanceof TypeError ? ' Save it as UTF-8.' : '';
    throw new Error(`${file}: ${messageOf(error)}.${mend}`);
  });
}

/** A file that holds one value of a known shape. An empty one holds `{}`. */
export async function readSettingsFile<T>(
  file: string,
  shape: Shape<T>,
): Promise<DataDocument & { value: T }> {
  const [{ value = {}, locate = () => file } = {}, second] = await readDataFile(file).catch(
    (error: unknown) => {
      throw new SkillRouterError('invalid_config', messageOf(error));
    },
  );
  if (second)
    throw new SkillRouterError('invalid_config', `${second.locate()}: expected one document. Join the two.`);
  return { value: shape.check(value, 'invalid_config', locate), locate };
}

export async function readDataFile(file: string): Promise<DataDocument[]> {
  const text = await readTextFile(file);
  const extension = extname(file).toLowerCase();
  if (extension === '.yaml' || extension === '.yml') return parseYaml(text, file);
  // An indented array is often saved under the name of JSON Lines.
  if (!['.jsonl', '.ndjson'].includes(extension) || /^\s*\[\s*[\r\n]/.test(text))
    return [parseJson(text, file, 1)];
  return text.split(/\r\n?|\n/).flatMap((line, at) => (line.trim() ? [parseJson(line, file, at + 1)] : []));
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

function parseJson(text: string, file: string, firstLine: number): DataDocument {
  const jsonc = () => requireNow('jsonc-parser') as typeof import('jsonc-parser');
  const place = (offset: number) => `${file}:${firstLine - 1 + lineAt(text, offset)}`;
  let tree: import('jsonc-parser').Node | undefined;
  const locate = (path: ValuePath = []): string => {
    if (path.length === 0) return place(0);
    tree ??= jsonc().parseTree(text);
    const node = tree && jsonc().findNodeAtLocation(tree, [...path]);
    return node ? place(node.offset) : locate(path.slice(0, -1));
  };
  try {
    return { value: JSON.parse(text), locate };
  } catch {
    // The slower parser accepts an editor's comments and trailing commas, and knows where a fault is.
    const faults: import('jsonc-parser').ParseError[] = [];
    const value: unknown = jsonc().parse(text, faults, { allowTrailingComma: true, allowEmptyContent: true });
    const [fault] = faults;
    if (!fault) return { value, locate };
    const reason = jsonc()
      .printParseErrorCode(fault.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new Error(`${place(fault.offset)}: not valid JSON (${reason}). Mend the syntax there.`);
  }
}

export const yaml = () => requireNow('yaml') as typeof import('yaml');

export function parseYaml(source: string, file: string): DataDocument[] {
  const text = source.replace(/\r\n?/g, '\n');
  return yaml()
    .parseAllDocuments(text, { prettyErrors: false, merge: true })
    .map((document) => {
      const [fault] = document.errors;
      if (fault) {
        throw new Error(
          `${file}:${lineAt(text, fault.pos[0])}: not valid YAML (${fault.message}). ` +
            'Check the indentation, and quote text that holds a colon.',
        );
      }
      const locate = (path: ValuePath = []): string => {
        const node = path.length > 0 ? document.getIn(path, true) : document.contents;
        if (yaml().isNode(node) && node.range) return `${file}:${lineAt(text, node.range[0])}`;
        return path.length > 0 ? locate(path.slice(0, -1)) : `${file}:1`;
      };
      return { value: document.toJS(), locate };
    })
    .filter(({ value }) => value !== null);
}
