import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { isObject, isPlainObject, type JsonObject } from '../common/json.js';
import { memoByObject } from '../common/memo.js';
import { requireNow } from '../common/package.js';

/** What goes into a schema, or what comes out of it. */
export type Side = 'input' | 'output';

const target = 'draft-2020-12';

/** A Zod, Valibot or ArkType schema, or any other that follows https://standardschema.dev. */
export function isStandardSchema(value: unknown): value is StandardSchemaV1 {
  if (!(isObject(value) || typeof value === 'function') || !('~standard' in value)) return false;
  // What z.toJSONSchema() returns is a JSON Schema, though it has the property, hidden.
  if (isPlainObject(value) && !Object.keys(value).includes('~standard')) return false;
  const standard: unknown = value['~standard'];
  return isObject(standard) && typeof standard.validate === 'function';
}

/** How a model writes the Zod types that JSON lacks. */
const ZOD_TYPES: Record<string, JsonObject> = {
  date: { type: 'string', format: 'date-time' },
  bigint: { type: ['string', 'integer'] },
};

/** What JSON Schema cannot say, such as a refinement, is left out. The schema itself still checks it. */
const LIBRARY_OPTIONS: Record<string, JsonObject> = {
  zod: {
    unrepresentable: 'any',
    override: (part: { zodSchema: { _zod: { def: { type: string } } }; jsonSchema: JsonObject }) =>
      Object.assign(part.jsonSchema, ZOD_TYPES[part.zodSchema._zod.def.type]),
  },
  valibot: {
    errorMode: 'ignore',
    overrideSchema: (part: { valibotSchema: { type: string }; jsonSchema: JsonObject }) =>
      part.valibotSchema.type === 'loose_object'
        ? { ...part.jsonSchema, additionalProperties: true }
        : undefined,
  },
  arktype: { fallback: ({ base }: { base: unknown }) => base },
};

type Convert = (schema: unknown, options: JsonObject) => JsonObject;

/** A function of a package that the user's project has, and that we do not depend on. */
function borrowed(name: string, from: string, remedy: string): Convert {
  for (const load of [createRequire(join(process.cwd(), 'package.json')), requireNow]) {
    try {
      return (load(from) as Record<string, Convert>)[name];
    } catch {}
  }
  throw new Error(remedy);
}

function convert(schema: StandardSchemaV1, side: Side): JsonObject {
  const { vendor, jsonSchema }: StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props> =
    schema['~standard'];
  const libraryOptions = LIBRARY_OPTIONS[vendor];
  if (jsonSchema) return jsonSchema[side]({ target, libraryOptions });
  if (vendor === 'zod' && '_zod' in schema) {
    const remedy = 'Import z from "zod", 4.2 or later, in place of "zod/mini".';
    return borrowed('toJSONSchema', 'zod/v4/core', remedy)(schema, { ...libraryOptions, target, io: side });
  }
  if (vendor === 'valibot') {
    const remedy = 'Install @valibot/to-json-schema, and wrap the schema in its toStandardJsonSchema().';
    const options = { ...libraryOptions, target, typeMode: side };
    return borrowed('toJsonSchema', '@valibot/to-json-schema', remedy)(schema, options);
  }
  throw new Error(
    vendor === 'zod'
      ? 'Use Zod 4: from 3.25 on, import z from "zod/v4".'
      : `Use a version of ${vendor} that has "~standard.jsonSchema", or write the JSON Schema yourself.`,
  );
}

const origins = new WeakMap<object, StandardSchemaV1>();
const converted = memoByObject((_: StandardSchemaV1): Partial<Record<Side, JsonObject>> => ({}));

/** A schema as JSON Schema. If it cannot be had, the error says what to do. */
export function jsonSchemaOf(schema: JsonObject | StandardSchemaV1, side: Side): JsonObject {
  if (!isStandardSchema(schema)) return schema;
  const known = converted(schema);
  if (known[side]) return known[side];
  const json = { ...convert(schema, side) };
  const isOfFields = json.type === 'object' || ['$ref', 'anyOf', 'oneOf', 'allOf'].some((key) => key in json);
  if (side === 'input' && !isOfFields) throw new Error('Make it an object of named fields.');
  origins.set(json, schema);
  known[side] = json;
  return json;
}

/** The Standard Schema that a skill's `parameters` or `output` is, or was made from. */
export function standardOf(schema: JsonObject | undefined): StandardSchemaV1 | undefined {
  return isStandardSchema(schema) ? schema : schema && origins.get(schema);
}
