import { FALLBACK_NAME } from '../catalog/skill.js';
import { mapConcurrently } from '../common/concurrency.js';
import type { Case } from './cases.js';

export interface Drift {
  query: string;
  /** How many times each skill was the first to be called. */
  chosen: Record<string, number>;
}

const CONCURRENT_REQUESTS = 4;

/** The cases for which an LLM, asked several times, does not always choose the same skill. */
export async function findDrift(
  cases: readonly Case[],
  times: number,
  callsFor: (given: Case) => Promise<{ skill: string }[]>,
): Promise<Drift[]> {
  const all = await mapConcurrently(cases, CONCURRENT_REQUESTS, async (given) => {
    const chosen = new Map<string, number>();
    for (let time = 0; time < times; time++) {
      const skill = (await callsFor(given)).find((call) => call.skill !== FALLBACK_NAME)?.skill ?? '(none)';
      chosen.set(skill, (chosen.get(skill) ?? 0) + 1);
    }
    return chosen.size > 1 ? [{ query: given.query, chosen: Object.fromEntries(chosen) }] : [];
  });
  return all.flat();
}
