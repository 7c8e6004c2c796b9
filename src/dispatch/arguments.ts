import { parameterSchema } from '../catalog/normalise-schema.js';
import type { Skill } from '../catalog/skill.js';
import { standardOf } from '../catalog/standard-schema.js';
import { messageOf } from '../common/errors.js';
import { hashOf } from '../common/hash.js';
import { isSmall, type JsonObject, sortedJson } from '../common/json.js';
import type { SchemaFault } from '../common/schema-faults.js';
import { CallFailure } from './contract.js';
import { expectationOf } from './expectation.js';
import { Repair } from './repair.js';
import { faultsOf } from './validator.js';

const FAULTS_SHOWN = 20;
/** A Standard Schema cannot be told to stop at its first fault, and each takes memory. */
const MAX_STANDARD_ITEMS = 250_000;

/** Repairs and, unless told not to, validates against the JSON Schema. `args` is the skill's own copy. */
export function argumentFaults(
  skill: Skill,
  given: JsonObject,
  timeZone: string,
  validates = true,
): { args: JsonObject; faults: SchemaFault[] } {
  const schema = parameterSchema(skill);
  const isStandard = standardOf(skill.parameters) !== undefined;
  // A Standard Schema fills in its own defaults, which may be made anew for each call.
  const defaults = isStandard ? 'none' : skill.omitDefaults ? 'required' : 'all';
  const repair = new Repair({ timeZone, defaults });
  try {
    const args = repair.value(given, expectationOf(schema)) as JsonObject;
    if (isStandard && repair.items > MAX_STANDARD_ITEMS)
      throw new Error(`their lists hold more than ${MAX_STANDARD_ITEMS} items`);
    const isNew = ({ path }: SchemaFault) =>
      !repair.faults.some((fault) => String(fault.path) === String(path));
    const faults = validates ? faultsOf(schema, args, 'The arguments').filter(isNew) : [];
    return { args, faults: [...repair.faults, ...faults] };
  } catch (error) {
    return {
      args: given,
      faults: [{ path: [], message: `They could not be checked: ${messageOf(error)}.` }],
    };
  }
}

export function readArguments(skill: Skill, given: JsonObject, timeZone: string): JsonObject {
  // A Standard Schema has the last word, later: it may trim or coerce what its JSON Schema would refuse. But it
  // would list every fault of a large value.
  const validates = !standardOf(skill.parameters) || !isSmall(given);
  const { args, faults } = argumentFaults(skill, given, timeZone, validates);
  if (faults.length > 0) throw invalidArguments(skill, faults);
  return args;
}

export function invalidArguments(skill: Skill, faults: SchemaFault[]): CallFailure {
  const more = faults.length > FAULTS_SHOWN ? ` And ${faults.length - FAULTS_SHOWN} more.` : '';
  return new CallFailure(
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
  return hashOf(sortedJson([skill.name, args]));
}
