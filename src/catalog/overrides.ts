import { readSettingsFile } from '../common/data-file.js';
import { SkillRouterError } from '../common/errors.js';
import { objectSchema, Shape } from '../common/shape.js';
import { didYouMean } from '../common/text.js';
import type { SourcedSkill } from './definition.js';

interface Override {
  description?: string;
  examples?: string[];
  notFor?: string[];
  disabled?: boolean;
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
  }),
});

export async function readOverrides(file: string): Promise<Overrides> {
  const { value, locate } = await readSettingsFile(file, shape);
  return { byName: new Map(Object.entries(value)), locate: (name) => locate([name]) };
}

/** A disabled skill takes with it the workflows that use it. `mayBeAbsent` is for tools that servers come and go with. */
export function applyOverrides(
  entries: readonly SourcedSkill[],
  { byName, locate }: Overrides,
  mayBeAbsent: (name: string) => boolean,
): SourcedSkill[] {
  const names = entries.map(({ skill }) => skill.name);
  // A slip in the name would leave a skill enabled.
  const unknown = [...byName.keys()].find((name) => !names.includes(name) && !mayBeAbsent(name));
  if (unknown !== undefined)
    throw new SkillRouterError(
      'invalid_config',
      `${locate(unknown)}: no skill is named "${unknown}".${didYouMean(unknown, names)}`,
    );

  const isDisabled = ({ skill, uses = [] }: SourcedSkill) =>
    [skill.name, ...uses].some((name) => byName.get(name)?.disabled);
  const disabled = new Set<unknown>(entries.filter(isDisabled).map(({ skill }) => skill.name));
  return entries
    .filter(({ skill }) => !disabled.has(skill.name))
    .map((entry) => {
      const { name, description, examples = [], notFor = [], requires, onFailure } = entry.skill;
      const override = byName.get(name);
      if (!override && !requires && !onFailure) return entry;
      const skill = {
        ...entry.skill,
        description: override?.description ?? description,
        examples: [...examples, ...(override?.examples ?? [])],
        notFor: [...notFor, ...(override?.notFor ?? [])],
        requires: requires?.filter((other) => !disabled.has(other)),
        onFailure: disabled.has(onFailure) ? undefined : onFailure,
      };
      return { ...entry, skill, ...(override?.description && { source: () => locate(name) }) };
    });
}
