import type { Skill } from '../catalog/skill.js';
import { MIN_CANDIDATES } from './contract.js';
import type { Ranked } from './rank.js';

const MAX_CANDIDATES = 12;
const WORTH_OFFERING = 0.01;

export function cut(ranked: Ranked[], k?: number): Ranked[] {
  const likely = ranked.filter(({ probability }) => probability >= WORTH_OFFERING).length;
  return ranked.slice(0, Math.max(MIN_CANDIDATES, k ?? Math.min(likely, MAX_CANDIDATES)));
}

/** `skills`, followed by all that they require, however indirectly. */
export function withRequired(skills: readonly Skill[], find: (name: string) => Skill | undefined): Skill[] {
  const all = new Set(skills);
  for (const skill of all) {
    for (const required of skill.requires?.flatMap((name) => find(name) ?? []) ?? []) all.add(required);
  }
  return [...all];
}
