import { hashOf } from '../common/hash.js';

const MAX_LENGTH = 64;
const SUFFIX_LENGTH = 8;

/**
 * A name that every provider accepts. It depends on `name` alone, so it is the same in any catalog and process.
 * The end of a long name is kept, because a prefix says only where a tool comes from.
 */
export function toolName(name: string): string {
  if (name.length <= MAX_LENGTH && /^[a-z_][\w-]*$/i.test(name)) return name;
  const readable = name.replace(/[^\w-]+/g, '_').slice(SUFFIX_LENGTH + 1 - MAX_LENGTH);
  // Gemini refuses a name that starts with a digit.
  const opening = /^\d[\w-]{0,53}$/.test(name) ? `_${name}` : readable.replace(/^[^a-z]+|_+$/gi, '');
  return `${opening || 'tool'}_${hashOf(name).slice(0, SUFFIX_LENGTH)}`;
}

/** The same for an argument's name, which Anthropic restricts too. */
export function argumentName(name: string): string {
  return /^[\w.-]{1,64}$/.test(name) ? name : toolName(name);
}
