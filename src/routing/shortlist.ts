import type { SkillCatalog } from '../catalog/catalog.js';
import type { Skill } from '../catalog/skill.js';
import { estimateTokens } from '../common/text.js';
import { MIN_CANDIDATES } from './contract.js';
import type { Ranked } from './ranking/rank.js';

export const MAX_CANDIDATES = 12;

/** How many of the ranked are likely enough to offer. */
export function listSize(ranked: readonly Ranked[], worthOffering: number, noMatch: boolean): number {
  if (noMatch) return MIN_CANDIDATES;
  const likely = ranked.filter(({ probability }) => probability >= worthOffering).length;
  return Math.max(MIN_CANDIDATES, Math.min(likely, MAX_CANDIDATES));
}

/** The longest list, of at most `size`, whose tools fit in `maxTokens`. It is never cut below three. */
export function sizeWithin(maxTokens: number, size: number, toolsFor: (size: number) => object[]): number {
  let fitting = MIN_CANDIDATES;
  while (fitting < size && estimateTokens(JSON.stringify(toolsFor(fitting + 1))) <= maxTokens) fitting++;
  return fitting;
}

/** `skills`, followed by all that they require, however indirectly. */
export function withRequired(skills: readonly Skill[], find: (name: string) => Skill | undefined): Skill[] {
  const all = new Set(skills);
  for (const skill of all) {
    for (const required of skill.requires?.flatMap((name) => find(name) ?? []) ?? []) all.add(required);
  }
  return [...all];
}

/** Looks skills up, by their own names or those in `tools`, among those that `allow` leaves. */
export function finder(
  catalog: Pick<SkillCatalog, 'find'>,
  allow?: readonly string[],
): (name: string) => Skill | undefined {
  let allowed: Set<Skill | undefined> | undefined;
  return (name) => {
    allowed ??= allow && new Set(allow.map((allowedName) => catalog.find(allowedName)));
    const skill = catalog.find(name);
    return !allowed || allowed.has(skill) ? skill : undefined;
  };
}
