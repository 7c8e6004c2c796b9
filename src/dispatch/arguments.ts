import { parameterSchema } from '../catalog/normalise-schema.js';
import type { Skill } from '../catalog/skill.js';
import { messageOf } from '../common/errors.js';
import { hashOf } from '../common/hash.js';
import { isObject, type JsonObject } from '../common/json.js';
import type { SchemaFault } from '../common/schema-faults.js';
import { CallFailure } from './contract.js';
import { Repair } from './repair.js';
import { faultsOf } from './validator.js';

const FAULTS_SHOWN = 20;

/** Repairs and validates. `args` is the skill's own copy. */
export function argumentFaults(
  skill: Skill,
  given: JsonObject,
  timeZone: string,
): { args: JsonObject; faults: SchemaFault[] } {
  const schema = parameterSchema(skill);
  const repair = new Repair(schema, timeZone);
  const args = repair.value(given, [schema], []) as JsonObject;
  try {
    return { args, faults: [...repair.faults, ...faultsOf(schema, args, 'The arguments')] };
  } catch (error) {
    return { args, faults: [{ path: [], message: `They could not be checked: ${messageOf(error)}.` }] };
  }
}

export function readArguments(skill: Skill, given: JsonObject, timeZone: string): JsonObject {
  const { args, faults } = argumentFaults(skill, given, timeZone);
  if (faults.length === 0) return args;
  const more = faults.length > FAULTS_SHOWN ? ` And ${faults.length - FAULTS_SHOWN} more.` : '';
  throw new CallFailure(
    'invalid_arguments',
    faults
      .slice(0, FAULTS_SHOWN)
      .map(({ message }) => message)
      .join(' ') + more,
    `Mend all of these and call ${skill.name} again. Ask the user for any value that you do not know.`,
  );
}

/** The same for the same call, whatever the order of its fields. */
export function fingerprintOf(skill: Skill, args: JsonObject): string {
  const sorted = (_: string, value: unknown) =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return hashOf(JSON.stringify([skill.name, args], sorted));
}
