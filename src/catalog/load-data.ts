import { basename } from 'node:path';
import { type DataDocument, parseData, readTextFile, type ValuePath } from '../common/data-file.js';
import { messageOf } from '../common/errors.js';
import { isObject } from '../common/json.js';
import { readDefinition, type SourcedSkill } from './definition.js';
import type { CatalogFault } from './faults.js';
import type { FoundFile } from './folder.js';
import { isForeign, kindOfData } from './recognise-data.js';

export const WORKFLOW = /\.workflow\.ya?ml$/i;

/** An error whose message starts with its place in `file`, as a fault. */
export function unreadable(error: unknown, file: string): CatalogFault {
  const rest = messageOf(error).replace(file, '');
  const [head = '', line = ''] = /^(:\d+)?: /.exec(rest) ?? [];
  const message = `${rest.slice(head.length)} It was left out.`;
  return { rule: 'file-skipped', place: file + line, message, isUnreadable: true };
}

/** A plain definition, or else nothing and a fault. */
export function readTool(value: unknown, source: () => string, faults: CatalogFault[]): SourcedSkill[] {
  try {
    return [readDefinition(value, source)];
  } catch (error) {
    const { name } = isObject(value)
      ? isObject(value.function)
        ? value.function
        : value
      : { name: undefined };
    const place = source();
    const message = `${messageOf(error).replace(`${place}: `, '')} It was left out.`;
    faults.push({ rule: 'tool-skipped', place, message, skill: typeof name === 'string' ? name : undefined });
    return [];
  }
}

/** The definitions in a JSON, JSON Lines or YAML file. An odd one, or an odd line, costs only itself. */
export async function loadDefinitions(file: FoundFile, faults: CatalogFault[]): Promise<SourcedSkill[]> {
  const errors: unknown[] = [];
  const note = (error: unknown) => void errors.push(error);
  const text = (await readTextFile(file.path).catch(note)) ?? '';
  const items = parseData(text, file.path, note).flatMap((document) => itemsIn(document));
  if (file.setting === 'named' && items.length === 0 && errors.length > 0) throw errors[0];

  const kind = kindOfData(
    items.map(({ value }) => value),
    file,
  );
  if (kind === 'tools' || !isForeign(file))
    for (const error of errors) faults.push(unreadable(error, file.path));
  if (kind === 'unsure') {
    const message =
      'It is in no shape of a tool definition, and was left out. If it holds tools, give it as a source.';
    faults.push({ rule: 'file-skipped', place: file.path, message });
  }
  return kind === 'tools' ? items.flatMap(({ value, source }) => readTool(value, source, faults)) : [];
}

/** One definition, a list of them, or either under `tools`. */
function itemsIn(
  document: DataDocument,
  value = document.value,
  path: ValuePath = [],
): { value: unknown; source(): string }[] {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap((item, at) => itemsIn(document, item, [...path, at]));
  if (isObject(value) && Array.isArray(value.tools))
    return itemsIn(document, value.tools, [...path, 'tools']);
  return [{ value, source: () => document.locate(path) }];
}

/** Enough to route to it. The application checks its steps, and makes it run. */
export function workflowIn(workflow: DataDocument, file: string): SourcedSkill {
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
