import { readSettingsFile } from '../common/data-file.js';
import { SkillRouterError } from '../common/errors.js';
import { objectSchema, Shape } from '../common/shape.js';
import { didYouMean } from '../common/text.js';
import type { SourcedSkill } from './definition.js';
import type { CatalogFault } from './faults.js';

export interface Override {
  description?: string;
  examples?: string[];
  notFor?: string[];
  disabled?: boolean;
  always?: boolean;
  /** Needed besides the skill's own. */
  permissions?: string[];
}

export interface Overrides {
  byName: ReadonlyMap<string, Override>;
  locate(name: string): string;
}

const texts = { type: 'array', items: { type: 'string' } };
const shape = new Shape<Record<string, Override>>('The overrides', {
  type: 'object',
  additionalProperties: objectSchema({
    description: { type: 'string' },
    examples: texts,
    notFor: texts,
    disabled: { type: 'boolean' },
    always: { type: 'boolean' },
    permissions: texts,
  }),
});

const CLIENT_TOOL = ' If you mean a tool that comes with requests, add its definition to the skills.';

export async function readOverrides(file: string): Promise<Overrides> {
  const { value, locate } = await readSettingsFile(file, shape);
  return { byName: new Map(Object.entries(value)), locate: (name) => locate([name]) };
}

/**
 * The overrides that match no skill. A slip in a name would leave a skill enabled, so a near miss is an error, unless
 * the skill may have been left out, or `isRemote`: servers' tools come and go. Any other name may be that of a tool
 * that comes with a request.
 */
export function unmatchedOverrides(
  entries: readonly SourcedSkill[],
  { byName, locate }: Overrides,
  faults: readonly CatalogFault[],
  isRemote: (name: string) => boolean,
): CatalogFault[] {
  const names = new Set(entries.map(({ skill }) => skill.name));
  return [...byName.keys()]
    .filter((name) => !names.has(name))
    .map((name) => {
      const advice = didYouMean(name, [...names]);
      const message = `no skill is named "${name}".${advice || ' It applies only to tools of that name that come with requests.'}`;
      if (advice && !faults.some(({ skill }) => skill === name) && !isRemote(name))
        throw new SkillRouterError('invalid_config', `${locate(name)}: ${message}${CLIENT_TOOL}`);
      return { rule: 'override-unmatched', place: locate(name), skill: name, message };
    });
}

/** A disabled skill takes with it the workflows that use it. */
export function applyOverrides(
  entries: readonly SourcedSkill[],
  { byName, locate }: Overrides,
): SourcedSkill[] {
  const isDisabled = ({ skill, uses = [] }: SourcedSkill) =>
    [skill.name, ...uses].some((name) => byName.get(name)?.disabled);
  const disabled = new Set<unknown>(entries.filter(isDisabled).map(({ skill }) => skill.name));
  return entries
    .filter(({ skill }) => !disabled.has(skill.name))
    .map((entry) => {
      const { name, description, examples = [], notFor = [], requires, onFailure } = entry.skill;
      const override = byName.get(name);
      const needed = [name, ...(entry.uses ?? [])].flatMap((used) => byName.get(used)?.permissions ?? []);
      if (!override && !requires && !onFailure && needed.length === 0) return entry;
      const skill = {
        ...entry.skill,
        description: override?.description ?? description,
        examples: [...examples, ...(override?.examples ?? [])],
        notFor: [...notFor, ...(override?.notFor ?? [])],
        always: override?.always ?? entry.skill.always,
        ...(needed.length > 0 && { permissions: [...(entry.skill.permissions ?? []), ...needed] }),
        requires: requires?.filter((other) => !disabled.has(other)),
        onFailure: disabled.has(onFailure) ? undefined : onFailure,
      };
      return { ...entry, skill, ...(override?.description && { source: () => locate(name) }) };
    });
}
