import { SkillRouterError } from '../common/errors.js';
import { didYouMean } from '../common/text.js';
import type { SourcedSkill } from './definition.js';
import { type CatalogFault, mayBeLeftOut } from './faults.js';
import type { Skill } from './skill.js';
import { toolName } from './tool-name.js';

const isCode = ({ skill, workflow, isDocument }: SourcedSkill) =>
  Boolean(workflow || (skill.run && !isDocument));

function dropsSafeguard(kept: Skill, dropped: Skill): boolean {
  const isLost = (permission: string) => !kept.permissions?.includes(permission);
  return Boolean((dropped.confirm && !kept.confirm) || dropped.permissions?.some(isLost));
}

/**
 * One skill for each name: a module's or a workflow if there is one, and else the first. The tools of servers,
 * `remote`, come last, and never stop a load.
 */
export function withDistinctNames(
  own: readonly SourcedSkill[],
  faults: CatalogFault[],
  remote: readonly SourcedSkill[] = [],
): SourcedSkill[] {
  const holders = new Map<string, SourcedSkill>();
  const dropped = new Set<number>();
  const all = [...own, ...remote];
  // Two names can be one in `tools` only if one ends in a hash. Hashing every name would slow a large catalog.
  const keyOf = all.some(({ skill }) => /_[\da-f]{8}$/.test(skill.name)) ? toolName : String;
  const claim = (entry: SourcedSkill, at: number) => {
    const { skill, source } = entry;
    const key = keyOf(skill.name);
    const holder = holders.get(key);
    if (!holder) return void holders.set(key, entry);
    const clash = `the name "${skill.name}" is already taken by ${holder.source()}.`;
    if (at < own.length && dropsSafeguard(holder.skill, skill)) {
      const reason = 'That one lacks the "confirm" or "permissions" of this one. Rename or remove one.';
      throw new SkillRouterError('invalid_catalog', `${source()}: ${clash} ${reason}`);
    }
    faults.push({
      rule: 'name-repeated',
      place: source(),
      skill: skill.name,
      message: `${clash} This one was left out.`,
    });
    dropped.add(at);
  };
  for (const [at, entry] of own.entries()) if (isCode(entry)) claim(entry, at);
  for (const [at, entry] of all.entries()) if (at >= own.length || !isCode(entry)) claim(entry, at);
  return all.filter((_, at) => !dropped.has(at));
}

/**
 * Lets a skill do without one that it requires and that is not there. In a module that is a mistake, left for the
 * catalog to refuse, unless the other was left out or `isAwaited`.
 */
export function withRequirementsMet(
  entries: readonly SourcedSkill[],
  faults: CatalogFault[],
  isAwaited: (name: string) => boolean = () => false,
): readonly SourcedSkill[] {
  if (!entries.some(({ skill }) => skill.requires || skill.onFailure)) return entries;
  const names = new Set(entries.map(({ skill }) => skill.name));
  let inTools: Set<string> | undefined;
  const isThere = (name: string) => {
    if (names.has(name)) return true;
    inTools ??= new Set([...names].map(toolName));
    return inTools.has(name);
  };
  const earlier = [...faults];
  return entries.map((entry) => {
    const { name, requires, onFailure } = entry.skill;
    const missing = [...(requires ?? []), ...(typeof onFailure === 'string' ? [onFailure] : [])].filter(
      (other) => !isThere(other) && (!isCode(entry) || isAwaited(other) || mayBeLeftOut(earlier, other)),
    );
    if (missing.length === 0) return entry;
    for (const other of missing) {
      const message = `skill "${name}" requires "${other}", which is not in the catalog. It is offered without it.`;
      const advice = didYouMean(other, [...names]);
      faults.push({
        rule: 'requires-missing',
        place: entry.source(),
        skill: name,
        message: message + advice,
      });
    }
    const skill = {
      ...entry.skill,
      requires: requires?.filter((other) => !missing.includes(other)),
      onFailure: missing.some((other) => other === onFailure) ? undefined : onFailure,
    };
    return { ...entry, skill };
  });
}
