import { outputSchema } from '../catalog/normalise-schema.js';
import type { Skill } from '../catalog/skill.js';
import { standardOf } from '../catalog/standard-schema.js';
import { messageOf } from '../common/errors.js';
import { mayBeRounded, stringifyAny } from '../common/exact-json.js';
import { isObject } from '../common/json.js';
import { quotePath, type SchemaFault } from '../common/schema-faults.js';
import { CallFailure } from './contract.js';
import { faultsIn } from './standard-faults.js';
import { faultsOf } from './validator.js';

export const REPORT = 'Tell the user that it failed. Do not invent a result.';

const ID = /(?:^|[_-])(?:ids?|IDs?|IDS)$|[a-z](?:Id|ID)s?$|^Ids?$/;

/** The name of an id that has lost digits. Other large numbers are measures, such as a time in nanoseconds. */
function roundedId(value: unknown, name = ''): string | undefined {
  if (typeof value !== 'object' || value === null)
    return mayBeRounded(value) && ID.test(name) ? name : undefined;
  for (const [key, part] of isObject(value) ? Object.entries(value) : (value as unknown[]).entries()) {
    const found = roundedId(part, typeof key === 'string' ? key : name);
    if (found) return found;
  }
  return undefined;
}

function refuse(faults: SchemaFault[]): void {
  const messages = faults.slice(0, 5).map(({ message }) => message);
  if (messages.length > 0) throw new Error(messages.join(' '));
}

async function checked(skill: Skill, returned: unknown): Promise<unknown> {
  const standard = standardOf(skill.output);
  const result = standard ? await standard['~standard'].validate(returned) : { value: returned };
  if (result.issues) return refuse(faultsIn(result.issues, returned, 'The result'));

  const text = stringifyAny(result.value);
  const data: unknown = JSON.parse(text);
  const id = /\d{16}/.test(text) && roundedId(data);
  if (id)
    throw new Error(
      `${quotePath([id])} has more digits than a number can keep. It must be a string or a bigint.`,
    );

  const schema = standard ? undefined : outputSchema(skill);
  const faults = schema ? faultsOf(schema, data, 'The result') : [];
  // A bigint goes out as a string of its digits, and is an integer all the same.
  if (schema && faults.length > 0)
    refuse(faultsOf(schema, JSON.parse(stringifyAny(result.value, Number)), 'The result'));
  return data;
}

/** What a skill returned, as JSON that fits its `output`. */
export function resultOf(skill: Skill, returned: unknown): Promise<unknown> {
  return checked(skill, returned).catch((error: unknown) => {
    throw new CallFailure(
      'invalid_output',
      `${skill.name} ran, but its result is unusable: ${messageOf(error)}`,
      `Do not call it again. ${REPORT}`,
    );
  });
}
