import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { Effect, Skill } from '../catalog/skill.js';
import { standardOf } from '../catalog/standard-schema.js';
import { stringifyAny } from '../common/exact-json.js';
import { copyJson, isPlainObject, type JsonObject, mapValues } from '../common/json.js';
import { invalidArguments } from './arguments.js';
import { type Surroundings, withinTime } from './execute.js';
import { faultsIn } from './standard-faults.js';
import { translate } from './translate.js';

/** What a call with these validated arguments would do. If that cannot be told without waiting, it may write. */
export function effectOf(skill: Skill, args: JsonObject): Effect | undefined {
  if (typeof skill.effect !== 'function') return skill.effect;
  const result = standardOf(skill.parameters)?.['~standard'].validate(copyJson(args)) ?? { value: args };
  if (!(result instanceof Promise)) return skill.effect(outputOf(skill, args, result));
  // The schema runs again before the skill does, and is heard then.
  result.catch(() => undefined);
  return 'write';
}

function outputOf(skill: Skill, args: JsonObject, result: StandardSchemaV1.Result<unknown>): JsonObject {
  if (result.issues) throw invalidArguments(skill, faultsIn(result.issues, args, 'The arguments'));
  return result.value as JsonObject;
}

/** The arguments that `run` gets: the output of a Standard Schema, if the skill has one, and then translated. */
export async function prepareArguments(
  skill: Skill,
  args: JsonObject,
  surroundings: Surroundings,
): Promise<JsonObject> {
  const schema = standardOf(skill.parameters);
  if (!schema && !skill.translate) return args;
  return withinTime(skill, surroundings, async (context) => {
    const result = schema ? await schema['~standard'].validate(copyJson(args)) : { value: args };
    const output = outputOf(skill, args, result);
    return skill.translate ? translate(skill, output, context) : output;
  });
}

/** Has a person approve the arguments. They see JSON, though a schema's output may hold a Date or the like. */
export async function asApproved(
  skill: Skill,
  given: JsonObject,
  confirm: (shown: JsonObject) => Promise<JsonObject>,
): Promise<JsonObject> {
  if (!standardOf(skill.parameters)) return confirm(given);
  return revived(await confirm(JSON.parse(stringifyAny(given))), given) as JsonObject;
}

/** What was approved, in the types of `fresh`. The two differ where the schema makes a value anew, such as an id. */
function revived(approved: unknown, fresh: unknown): unknown {
  if (stringifyAny(approved) === stringifyAny(fresh)) return fresh;
  if (fresh instanceof Date && typeof approved === 'string') return new Date(approved);
  if (typeof fresh === 'bigint' && typeof approved === 'string') return BigInt(approved);
  if (Array.isArray(approved) && Array.isArray(fresh))
    return approved.map((item, at) => revived(item, fresh[at]));
  if (!isPlainObject(approved) || !isPlainObject(fresh)) return approved;
  return mapValues(approved, (field, key) => revived(field, fresh[key]));
}
