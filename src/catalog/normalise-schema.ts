import { isObject, type JsonObject, mapValues, toArray } from '../common/json.js';
import { memoByObject } from '../common/memo.js';
import { jsonSchemaOf } from './standard-schema.js';

const TYPE_SPELLINGS: Record<string, RegExp> = {
  string: /^(str|string|text|char|date|datetime|enum)$/,
  integer: /^(int|integer|long|short|byte|bigint)\d*$/,
  number: /^(number|float|double|decimal)\d*$/,
  boolean: /^bool(ean)?$/,
  array: /^(array|arraylist|list|tuple|set)\b|\[\]$/,
  object: /^(object|dict|dictionary|map|hashmap)\b/,
  null: /^(null|none|nonetype)$/,
};

const isNameList = (value: unknown) =>
  Array.isArray(value) && value.every((name, at) => typeof name === 'string' && value.indexOf(name) === at);

const keysOf = (keys: string, holds: (value: unknown) => boolean) =>
  keys.split(' ').map((key) => [key, holds] as const);

/** Keywords that hold plain values, each with the test that its value must pass to be kept. */
const VALUE_KEYWORDS = new Map([
  ...keysOf('title description format pattern', (value) => typeof value === 'string'),
  ...keysOf('minimum maximum exclusiveMinimum exclusiveMaximum', Number.isFinite),
  ...keysOf('multipleOf', (value) => typeof value === 'number' && value > 0),
  ...keysOf(
    'minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains',
    (value) => Number.isInteger(value) && Number(value) >= 0,
  ),
  ...keysOf('uniqueItems deprecated', (value) => typeof value === 'boolean'),
  ...keysOf('enum examples', (value) => Array.isArray(value) && value.length > 0),
  ...keysOf('const default', (value) => value !== undefined),
  ...keysOf('dependentRequired', (value) => isObject(value) && Object.values(value).every(isNameList)),
]);
const ONE_SCHEMA = new Set(
  'items contains not if then else propertyNames additionalProperties unevaluatedProperties'.split(' '),
);
const SCHEMA_LIST = new Set(['anyOf', 'oneOf', 'allOf', 'prefixItems']);
const SCHEMA_MAP = new Set(['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions']);

/** A copy of `schema` with `transform` applied to each schema directly inside it. */
export function mapSubschemas(schema: JsonObject, transform: (child: unknown) => JsonObject): JsonObject {
  return mapValues(schema, (value, key) => {
    if (ONE_SCHEMA.has(key)) return typeof value === 'boolean' ? value : transform(value);
    if (SCHEMA_LIST.has(key)) return toArray(value).map((child) => transform(child));
    return SCHEMA_MAP.has(key) ? mapValues(value as JsonObject, (child) => transform(child)) : value;
  });
}

/** Follows a reference within the same document. Nothing is ever fetched. */
export function resolveReference(root: JsonObject, reference: unknown): JsonObject | undefined {
  if (typeof reference !== 'string' || !/^#(\/|$)/.test(reference)) return undefined;
  let target: unknown = root;
  for (const escaped of reference.split('/').slice(1)) {
    const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    const canHold = typeof target === 'object' && target !== null && Object.hasOwn(target, key);
    target = canHold ? (target as JsonObject)[key] : undefined;
  }
  return isObject(target) ? target : undefined;
}

/** Turns any draft, and the Python-like dialects of real catalogs, into valid JSON Schema 2020-12. */
export function normaliseSchema(root: JsonObject): JsonObject {
  const normalise = (given: unknown): JsonObject => {
    if (given === false) return { not: {} };
    const schema = modernise(typeof given === 'string' ? { type: given } : isObject(given) ? given : {});
    const kept = Object.entries(schema).filter(([key, value]) => {
      if (key === 'type' || key === 'required') return value !== undefined;
      if (key === '$ref') return resolveReference(root, value) !== undefined;
      if (SCHEMA_LIST.has(key)) return Array.isArray(value) && value.length > 0;
      if (SCHEMA_MAP.has(key)) return isObject(value);
      return ONE_SCHEMA.has(key) ? value !== undefined : VALUE_KEYWORDS.get(key)?.(value);
    });
    return mapSubschemas(Object.fromEntries(kept), normalise);
  };
  return normalise(root);
}

const NO_PARAMETERS = {};
const normalisedParameters = memoByObject((given: JsonObject): JsonObject => {
  const parameters = jsonSchemaOf(given, 'input');
  const { $ref, ...root } = normaliseSchema(
    isBareFieldMap(parameters) ? { properties: parameters } : parameters,
  );
  const schema = { ...resolveReference(root, $ref), ...root };
  return { ...schema, type: 'object', ...(isFreeForm(schema) && { additionalProperties: true }) };
});

const ABOUT_FIELDS = [
  'properties',
  'patternProperties',
  'additionalProperties',
  'unevaluatedProperties',
  '$ref',
];

/** An object of whose fields nothing is said. With `properties: {}`, it is said that there are none. */
function isFreeForm(schema: JsonObject): boolean {
  return (
    toArray(schema.type).includes('object') &&
    !ABOUT_FIELDS.some((keyword) => keyword in schema) &&
    toArray(schema.required).length + branchesOf(schema).length === 0
  );
}

/** A skill's arguments as a normalised schema whose root is an object. */
export const parameterSchema = ({ parameters = NO_PARAMETERS }: { parameters?: JsonObject }) =>
  normalisedParameters(parameters);

const normalisedOutput = memoByObject((output: JsonObject) =>
  normaliseSchema(jsonSchemaOf(output, 'output')),
);

export const outputSchema = ({ output }: { output?: JsonObject }) => output && normalisedOutput(output);

/** Some servers list the fields where the schema should be. */
function isBareFieldMap(parameters: JsonObject): boolean {
  const isField = ([key, value]: [string, unknown]) =>
    !SCHEMA_MAP.has(key) && !ONE_SCHEMA.has(key) && isObject(value) && 'type' in value;
  const entries = Object.entries(parameters);
  return entries.length > 0 && entries.every(isField);
}

function modernise(old: JsonObject): JsonObject {
  const schema: JsonObject = { ...old, type: typeOf(old), required: requiredOf(old) };
  if (old.nullable === true && Array.isArray(old.enum)) schema.enum = [...old.enum, null];
  if (Array.isArray(schema.enum)) schema.enum = [...new Set(schema.enum)];
  if (Array.isArray(old.items)) Object.assign(schema, { prefixItems: old.items, items: old.additionalItems });
  if (old.exclusiveMinimum === true)
    Object.assign(schema, { exclusiveMinimum: old.minimum, minimum: undefined });
  if (old.exclusiveMaximum === true)
    Object.assign(schema, { exclusiveMaximum: old.maximum, maximum: undefined });
  for (const [key, needs] of Object.entries(isObject(old.dependencies) ? old.dependencies : {})) {
    const keyword = Array.isArray(needs) ? 'dependentRequired' : 'dependentSchemas';
    schema[keyword] = { ...(schema[keyword] as JsonObject | undefined), [key]: needs };
  }
  // An enum of plain values on a list describes its items: no list could equal one of them.
  if (schema.type === 'array' && Array.isArray(old.enum) && !old.enum.some(Array.isArray)) {
    schema.items = { ...(isObject(old.items) ? old.items : {}), enum: old.enum };
    schema.enum = undefined;
  }
  return schema;
}

function typeOf({ type, nullable }: JsonObject): string | string[] | undefined {
  const types = toArray(type).map((given) => {
    const spelling = (typeof given === 'string' ? given : JSON.stringify(given))
      .toLowerCase()
      .replace(/,\s*optional/, '')
      .trim();
    return Object.keys(TYPE_SPELLINGS).find((name) => TYPE_SPELLINGS[name].test(spelling));
  });
  if (types.length === 0 || !types.every((name) => name !== undefined)) return undefined;
  const distinct = [...new Set(nullable === true ? [...types, 'null'] : types)];
  return distinct.length === 1 ? distinct[0] : distinct;
}

function requiredOf({ required, properties }: JsonObject): string[] | undefined {
  const listed = Array.isArray(required) ? required.filter((name) => typeof name === 'string') : [];
  const flagged = Object.entries(isObject(properties) ? properties : {})
    .filter(([, field]) => isObject(field) && field.required === true)
    .map(([name]) => name);
  return Array.isArray(required) || flagged.length > 0 ? [...new Set([...listed, ...flagged])] : undefined;
}

export function propertiesOf(schema: JsonObject): Record<string, JsonObject> {
  return (schema.properties ?? {}) as Record<string, JsonObject>;
}

/** The schemas that a normalised one combines with `allOf`, `anyOf` or `oneOf`. */
export function branchesOf(schema: JsonObject): JsonObject[] {
  return [schema.allOf, schema.anyOf, schema.oneOf].flatMap((list) => (list ?? []) as JsonObject[]);
}
