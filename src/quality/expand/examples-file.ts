import { existsSync } from 'node:fs';
import { realpath, writeFile } from 'node:fs/promises';
import type { Document, YAMLMap, YAMLSeq } from 'yaml';
import type { Skill } from '../../catalog/skill.js';
import { yaml } from '../../common/data-file.js';
import { readText, replaceFile } from '../../common/files.js';
import { Queue } from '../../common/queue.js';
import {
  descriptionMark,
  type ExamplesEntry,
  entryName,
  lineMark,
  readExamplesFile,
} from '../../search/expansions.js';

const HEADER = `# Requests that lead to each skill, written by "skill-router reindex --expand". Commit this file.
# Edit, add or delete examples as you like. "written" records what the LLM wrote, and for which description.

`;

export interface Addition {
  skill: Skill;
  /** Set for a tool that came through the proxy. */
  caller?: string;
  language: string;
  /** The language that they turned out to be in, if none was asked for. */
  writtenIn?: string;
  examples: readonly string[];
}

/** Adds to the examples file, and leaves all else in it as its readers left it. */
export class ExamplesFile {
  readonly #saves = new Queue();
  readonly #waiting: Addition[] = [];
  #saved?: { text: string; document: Document };

  constructor(private readonly path: string) {}

  /** Additions that come during a save share the next one. */
  add(additions: readonly Addition[]): Promise<void> {
    this.#waiting.push(...additions);
    return this.#saves.run(async () => {
      if (this.#waiting.length > 0 || !this.#saved) await this.#save();
    });
  }

  async #save(): Promise<void> {
    // It is read each time, since someone may edit it during a long run.
    const exists = existsSync(this.path);
    const before = exists ? await readText(this.path) : HEADER;
    const document = this.#saved?.text === before ? this.#saved.document : await this.#parse(before);
    const additions = [...this.#waiting];
    for (const addition of additions) put(document, addition);
    const text = additions.length > 0 ? inStyleOf(before, document) : before;
    const target = exists ? await realpath(this.path) : this.path;
    await replaceFile(target, (temporary) => writeFile(temporary, text));
    this.#waiting.splice(0, additions.length);
    this.#saved = { text, document };
  }

  async #parse(text: string): Promise<Document> {
    // This refuses a broken file.
    await readExamplesFile(this.path);
    return yaml().parseDocument(text.replace(/\r\n?/g, '\n'), { merge: true });
  }
}

function inStyleOf(before: string, document: Document): string {
  const indent = before.match(/^( +)(examples|written):/m)?.[1].length ?? 2;
  const indentSeq = !/^( +)examples:\s*\n\1- /m.test(before);
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false, indent, indentSeq });
  return before.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
}

/** Replaces the lines that the LLM wrote before in that language, but none that a person has edited or commented on. */
function put(document: Document, { skill, caller, language: asked, writtenIn, examples }: Addition): void {
  const { isMap, isScalar } = yaml();
  if (!isMap(document.contents)) document.contents = replacing(document, document.contents, {});
  const root = document.contents as YAMLMap;
  root.flow = false;
  const entry = childOf<YAMLMap>(document, root, entryName(skill.name, caller), {});
  // What came by a merge key would be hidden by keys of the entry's own.
  const merged: ExamplesEntry = entry.toJS(document);
  const list = childOf<YAMLSeq>(document, entry, 'examples', merged.examples ?? []);
  const written = childOf<YAMLMap>(document, entry, 'written', merged.written ?? {});

  const language = written.has(asked) ? asked : (writtenIn ?? asked);
  const earlier = String(written.get(language)).split(/\s+/).slice(1);
  // A comment above the first line is parsed as the list's.
  const isTouched = (item: unknown, at: number) =>
    !isScalar(item) ||
    Boolean(item.comment ?? item.commentBefore ?? (at === 0 && list.commentBefore)) ||
    !earlier.includes(lineMark(String(item.value)));
  list.items = list.items.filter(isTouched);
  const kept = new Set(list.items.map((item) => isScalar(item) && item.value));
  const added = examples.filter((example) => !kept.has(example));
  for (const example of added) list.add(document.createNode(example));
  written.set(language, [descriptionMark(skill), ...added.map(lineMark)].join(' '));
}

/** The collection under `key`, which is put in its alphabetical place if it is new. */
function childOf<T extends YAMLMap | YAMLSeq>(
  document: Document,
  map: YAMLMap,
  key: string,
  empty: object,
): T {
  let pair = map.items.find((item) => String(item.key) === key);
  if (!pair) {
    pair = document.createPair(key, empty);
    const after = map.items.findLastIndex((item) => String(item.key) < key);
    map.items.splice(after + 1, 0, pair);
  }
  if (!yaml().isCollection(pair.value)) pair.value = replacing(document, pair.value, empty);
  return Object.assign(pair.value as T, { flow: false });
}

/** A collection in the place of a blank or an alias, with its content and comments. */
function replacing(document: Document, node: unknown, empty: object) {
  if (!yaml().isNode(node)) return document.createNode(empty);
  const commentBefore = [node.commentBefore, node.comment].filter(Boolean).join('\n') || undefined;
  return Object.assign(document.createNode(node.toJS(document) ?? empty), { commentBefore });
}
