import type { JsonObject } from '../common/json.js';
import { didYouMean } from '../common/text.js';
import type { SourcedSkill } from './definition.js';
import type { CatalogFault } from './faults.js';
import { branchesOf, parameterSchema, propertiesOf, resolveReference } from './normalise-schema.js';
import { standardOf } from './standard-schema.js';

/** The keys of a skill's `translate` that name no parameter. `run` would get such a field untranslated. */
export function unmatchedTranslations({ skill, source }: SourcedSkill): CatalogFault[] {
  if (!skill.translate) return [];
  const root = parameterSchema(skill);
  const schemas = new Set<JsonObject>([root]);
  for (const schema of schemas)
    for (const part of [...branchesOf(schema), resolveReference(root, schema.$ref)])
      if (part) schemas.add(part);
  const names = [...schemas].flatMap((schema) => [
    ...Object.keys(propertiesOf(schema)),
    ...((schema.required ?? []) as string[]),
  ]);
  // An open schema takes other fields, and a Standard Schema may rename its own. There, only a near miss is a slip.
  const mayHaveOthers =
    standardOf(skill.parameters) !== undefined ||
    [...schemas].some(
      (schema) => schema.additionalProperties || schema.unevaluatedProperties || schema.patternProperties,
    );

  return Object.keys(skill.translate)
    .filter((key) => !names.includes(key) && (!mayHaveOthers || didYouMean(key, names)))
    .map((key) => ({
      rule: 'setting-unmatched',
      place: source(),
      skill: skill.name,
      message: `skill "${skill.name}" has no parameter "${key}", which its "translate" names.${didYouMean(key, names)}`,
    }));
}
