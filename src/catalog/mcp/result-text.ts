import { isDeepStrictEqual } from 'node:util';
import { quoteLongIntegers } from '../../common/exact-json.js';
import { isObject, type JsonObject, toArray } from '../../common/json.js';

/** What the model reads of a result: its text, a line for each thing that is not text, and what else it holds. */
export function textOf({ content, structuredContent }: JsonObject): string {
  const blocks = toArray(content ?? []);
  const lines = blocks.map(lineOf).filter(Boolean);
  const isNews = structuredContent !== undefined && !isRepeated(structuredContent, blocks, lines);
  return (
    [...lines, ...(isNews ? [JSON.stringify(structuredContent)] : [])].join('\n') || 'Done, with no output.'
  );
}

function lineOf(block: unknown): string {
  if (!isObject(block)) return typeof block === 'string' ? block : JSON.stringify(block);
  const { type, text, resource, uri, name, mimeType } = block;
  const embedded = isObject(resource) ? resource : {};
  const line =
    text ?? embedded.text ?? `[${[type, name, uri ?? embedded.uri, mimeType].filter(Boolean).join(' ')}]`;
  return typeof line === 'string' ? line : JSON.stringify(line);
}

/** Servers repeat a value as JSON or as plain text, whole or an item to a block, and often wrap it in one field. */
function isRepeated(structured: unknown, blocks: unknown[], lines: string[]): boolean {
  if (lines.length === 0) return false;
  const fields = isObject(structured) ? Object.values(structured) : [structured];
  if (structured === null || fields.length === 0) return true;
  const [text, values] = [lines.join('\n'), lines.map(parsed)];
  const said = [text, blocks, lines, values, ...lines, ...values];
  const meant = fields.length === 1 ? [structured, fields[0]] : [structured];
  return (
    meant.some((value) => said.some((other) => isDeepStrictEqual(value, other))) ||
    (isObject(structured) && [0, 2].some((indent) => text.includes(JSON.stringify(structured, null, indent))))
  );
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(quoteLongIntegers(text));
  } catch {
    return text;
  }
}
