import { extname } from 'node:path';
import { messageOf, SkillRouterError } from './errors.js';
import { exactValueOf } from './exact-yaml.js';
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
  return parseData(await readTextFile(file), file);
}

/** Is given the error of each line or document that cannot be parsed. The rest are still read, unless it throws. */
type OnFault = (error: unknown) => void;

const rethrow: OnFault = (error) => {
  throw error;
};

function attempt(parse: () => DataDocument, onFault: OnFault): DataDocument[] {
  try {
    return [parse()];
  } catch (error) {
    onFault(error);
    return [];
  }
}

export function parseData(text: string, file: string, onFault = rethrow): DataDocument[] {
  const extension = extname(file).toLowerCase();
  if (extension === '.yaml' || extension === '.yml') return parseYaml(text, file, onFault);
  // An indented array is often saved under the name of JSON Lines.
  if (!['.jsonl', '.ndjson'].includes(extension) || /^\s*\[\s*[\r\n]/.test(text))
    return attempt(() => parseJson(text, file, 1), onFault);
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, at) => (line.trim() ? attempt(() => parseJson(line, file, at + 1), onFault) : []));
}

/** Gives the line of an offset. A large file may be asked for thousands, so it is scanned once. */
function lineFinder(text: string): (offset: number) => number {
  let lines: import('yaml').LineCounter | undefined;
  return (offset) => {
    if (!lines) {
      lines = new (yaml().LineCounter)();
      lines.addNewLine(0);
      for (const start of text.matchAll(/\r\n?|\n/g)) lines.addNewLine(start.index + start[0].length);
    }
    return lines.linePos(offset).line;
  };
}

function parseJson(text: string, file: string, firstLine: number): DataDocument {
  const jsonc = () => requireNow('jsonc-parser') as typeof import('jsonc-parser');
  const lineAt = lineFinder(text);
  const place = (offset: number) => `${file}:${offset === 0 ? firstLine : firstLine - 1 + lineAt(offset)}`;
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

const PROSE_FIELDS: unknown[] = ['description', 'examples', 'notFor'];

/** To YAML, "post to #ops" ends at "to". In prose, only a `#` with a space after it is taken to start a comment. */
function restoreHashes(document: import('yaml').Document, text: string): void {
  const { visit, isScalar, isSeq } = yaml();
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !PROSE_FIELDS.includes(key.value)) return;
      for (const node of isSeq(value) ? value.items : [value]) {
        if (!isScalar(node) || node.type !== 'PLAIN' || !node.range) continue;
        const [rest] =
          /^[ \t]*#[^\s#].*?(?=\s+#\s|\s*$)/m.exec(text.slice(node.range[1]).split('\n', 1)[0]) ?? [];
        if (rest) node.value = `${node.source}${rest}`.trim();
      }
    },
  });
}

export function parseYaml(source: string, file: string, onFault = rethrow): DataDocument[] {
  const text = source.replace(/\r\n?/g, '\n');
  const lineAt = lineFinder(text);
  const hasHashes = /[ \t]#\S/.test(text);
  const read = (document: import('yaml').Document): DataDocument => {
    const [fault] = document.errors;
    if (fault) {
      throw new Error(
        `${file}:${lineAt(fault.pos[0])}: not valid YAML (${fault.message}). ` +
          'Check the indentation, and quote text that holds a colon.',
      );
    }
    if (hasHashes) restoreHashes(document, text);
    const locate = (path: ValuePath = []): string => {
      const node = path.length > 0 ? document.getIn(path, true) : document.contents;
      if (yaml().isNode(node) && node.range) return `${file}:${lineAt(node.range[0])}`;
      return path.length > 0 ? locate(path.slice(0, -1)) : `${file}:1`;
    };
    return { value: exactValueOf(document), locate };
  };
  return yaml()
    .parseAllDocuments(text, { prettyErrors: false, merge: true })
    .flatMap((document) => attempt(() => read(document), onFault))
    .filter(({ value }) => value !== null);
}
