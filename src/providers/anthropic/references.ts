import type { JsonObject } from '../../common/json.js';
import { objectsIn } from '../message.js';

/* A client may load, add and remove tools by itself. Each such block names a tool, which must be in `tools`. */

const nameIn = ({ type, name, tool_name }: JsonObject) =>
  type === 'tool_reference' ? String(tool_name ?? name) : undefined;

export const referencesIn = ({ content }: JsonObject): string[] =>
  objectsIn(content)
    .flatMap((block) => objectsIn(block.tool ?? block.content))
    .flatMap((part) => nameIn(part) ?? []);

/** The message, if anything is left of it, without its references to tools that have been withheld. */
export function withoutReferences(message: JsonObject, withheld: ReadonlySet<unknown>): JsonObject[] {
  if (!referencesIn(message).some((name) => withheld.has(name))) return [message];
  const isBroken = (part: JsonObject) => withheld.has(nameIn(part));
  const content = objectsIn(message.content).flatMap((block) => {
    if (objectsIn(block.tool).some(isBroken)) return [];
    if (!objectsIn(block.content).some(isBroken)) return block;
    const kept = objectsIn(block.content).filter((part) => !isBroken(part));
    return { ...block, content: kept.length > 0 ? kept : 'No tool was found.' };
  });
  return content.length > 0 ? [{ ...message, content }] : [];
}
