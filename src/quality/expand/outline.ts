import { parameterSchema, propertiesOf } from '../../catalog/normalise-schema.js';
import type { Skill } from '../../catalog/skill.js';
import { clip } from '../../common/text.js';
import { DESCRIPTION_READ } from '../../search/expansions.js';

const ARGUMENTS_READ = 12;
const ARGUMENT_LENGTH = 100;

/** The first arguments' names and descriptions. Choices and defaults are left out: they may hold a user's data. */
export function argumentsOf(skill: Skill): [name: string, description: string][] {
  return Object.entries(propertiesOf(parameterSchema(skill)))
    .slice(0, ARGUMENTS_READ)
    .map(([name, { description }]) => [
      clip(name, ARGUMENT_LENGTH),
      typeof description === 'string' ? clip(description, ARGUMENT_LENGTH) : '',
    ]);
}

/** As much of a definition as it takes to write examples for it. */
export function outlineOf(skill: Skill): Skill {
  const properties = argumentsOf(skill).map(([name, description]) => [name, { description }]);
  return {
    name: skill.name,
    description: clip(skill.description ?? '', DESCRIPTION_READ),
    parameters: { type: 'object', properties: Object.fromEntries(properties) },
  };
}
