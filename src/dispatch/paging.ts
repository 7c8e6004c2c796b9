import { defineSkill, READER_NAME, type Skill } from '../catalog/skill.js';
import { SkillError } from '../catalog/skill-error.js';
import { clip } from '../common/text.js';
import type { ResultStore } from '../store/results.js';

export const DEFAULT_SUMMARY_LIMIT = 500;
/** Where to cut, from the best place to the worst. */
const BREAKS = [/.*\n/s, /.*([.!?]\s|[。！？]|[}\]],)/s, /.*[\s,，、;；]/s];

const marker = (offset: number, length: number) =>
  `… [${length - offset} more characters: ${READER_NAME}, offset ${offset}]`;

/** As much of `text`, from `offset`, as fits in `limit` along with a word on how to get the rest. */
export function pageOf(
  text: string,
  offset: number,
  limit: number,
): { text: string; summary: string; next?: number } {
  if (text.length - offset <= limit) return { text: text.slice(offset), summary: text.slice(offset) };
  const room = clip(text.slice(offset), Math.max(2, limit - marker(text.length, 2 * text.length).length));
  const page =
    BREAKS.map((place) => room.match(new RegExp(`^${place.source}`, 's'))?.[0] ?? '').find(
      ({ length }) => length > room.length * 0.6,
    ) ?? room;
  const next = offset + page.length;
  return { text: page, summary: page + marker(next, text.length), next };
}

export function readerSkill(results: ResultStore): Skill {
  return defineSkill({
    name: READER_NAME,
    description:
      'Reads more of a result that was cut short. Give the "ref" of that result, and the offset that it names.',
    parameters: {
      type: 'object',
      properties: {
        ref: { type: 'string', pattern: '^\\w{1,64}$' },
        offset: { type: 'integer', minimum: 0, default: 0 },
      },
      required: ['ref'],
    },
    effect: 'read',
    summaryLimit: Number.MAX_SAFE_INTEGER,
    async run({ ref, offset = 0 }, { caller }) {
      const stored = await results.read(caller.name, ref);
      if (!stored)
        throw new SkillError(`No result is stored as "${ref}". It may have expired.`, {
          hint: 'Check the ref, or call the skill again.',
        });
      return pageOf(stored.text, offset, stored.pageLength);
    },
    summarize: ({ summary }) => summary || 'There is no more.',
  });
}
