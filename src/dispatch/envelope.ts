import type { Skill } from '../catalog/skill.js';
import type { Redactor } from '../common/redact.js';
import { ellipsis } from '../common/text.js';
import type { ResultStore, StoredResult } from '../store/results.js';
import type { Outcome } from './call-result.js';
import type { CallFailure } from './contract.js';
import { DEFAULT_SUMMARY_LIMIT, pageOf } from './paging.js';

/** Room for a list of faults or choices. What a skill throws is held to the length of a result. */
const MAX_MESSAGE_LENGTH = 2000;

export function textOf(skill: Skill, data: unknown): string {
  try {
    const text = skill.summarize?.(data);
    if (typeof text === 'string') return text;
  } catch {
    // The call has succeeded, and a write has happened, whatever is wrong with its wording.
  }
  return typeof data === 'string' ? data : JSON.stringify(data ?? null);
}

/** A result as the model gets it: cut to the skill's limit, with the whole stored. */
export async function succeeded(
  data: unknown,
  { text, pageLength }: StoredResult,
  keep: { results: ResultStore; caller: string },
): Promise<Outcome> {
  const { summary, next } = pageOf(text, 0, pageLength);
  if (next === undefined) return { status: 'ok', summary, debug: { data } };
  const ref = await keep.results.save(keep.caller, { text, pageLength }).catch(() => undefined);
  return { status: 'ok', summary: ref ? summary : ellipsis(text, pageLength), ref, debug: { data } };
}

export function failed(
  { code, message: full, hint, details: { available, choices } }: CallFailure,
  redactor: Redactor,
): Outcome {
  const limit = code === 'skill_execution_failed' ? DEFAULT_SUMMARY_LIMIT : MAX_MESSAGE_LENGTH;
  const message = ellipsis(redactor.text(ellipsis(full, 2 * limit)), limit);
  return {
    status: 'error',
    summary: ellipsis(message, 120),
    error: { code, message, hint, ...(available && { available }), ...(choices && { choices }) },
  };
}
