import { branchesOf, propertiesOf, resolveReference } from '../catalog/normalise-schema.js';
import { argumentName } from '../catalog/tool-name.js';
import { isObject, type JsonObject, toArray } from '../common/json.js';
import { type SchemaFault, unknownField } from '../common/schema-faults.js';
import { repairDate } from './dates.js';
import { parseLoosely } from './parse.js';

const NUMBER = /^[+-]?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
const DIGITS_OF_A_DOUBLE = 15;
const WELL_FORMED = {
  date: /^\d{4}-\d\d-\d\d$/,
  'date-time': /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d.*(Z|[+-]\d\d:\d\d)$/,
};

const typeOf = (value: unknown) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

/** Brings arguments in line with their schema where there is one way to. The rest is left for validation to report. */
export class Repair {
  /** What is wrong with fields that the schema does not declare. */
  readonly faults: SchemaFault[] = [];

  constructor(
    private readonly root: JsonObject,
    private readonly timeZone: string,
  ) {}

  value(given: unknown, declared: JsonObject[], path: string[]): unknown {
    const schemas = this.#expand(declared);
    const value = asType(given, this.#typesOf(schemas));
    if (isObject(value)) return this.#object(value, schemas, declared, path);
    if (typeof value === 'string') return this.#text(value, schemas);
    if (!Array.isArray(value)) return value;
    const itemSchemas = (at: number) =>
      schemas.map(({ prefixItems, items }) => toArray(prefixItems)[at] ?? items).filter(isObject);
    return value.map((item, at) => this.value(item, itemSchemas(at), [...path, String(at)]));
  }

  #object(value: JsonObject, schemas: JsonObject[], declared: JsonObject[], path: string[]): JsonObject {
    const names = [
      ...new Set(
        schemas.flatMap((schema) => [
          ...Object.keys(propertiesOf(schema)),
          ...toArray(schema.required as string[]),
        ]),
      ),
    ];
    const others = schemas
      .flatMap((schema) => [
        schema.additionalProperties,
        schema.unevaluatedProperties,
        schema.patternProperties && true,
      ])
      .filter(Boolean);
    // A nested object that declares no fields is a free-form one.
    const isOpen = others.length > 0 || (path.length > 0 && names.length === 0);

    const fields = new Map<string, unknown>();
    for (const [key, field] of Object.entries(value)) {
      if (field === undefined) continue;
      const name = names.includes(key)
        ? key
        : names.find((known) => argumentName(known) === key && !Object.hasOwn(value, known));
      if (name === undefined) {
        if (isOpen) fields.set(key, this.value(field, others.filter(isObject), [...path, key]));
        else this.faults.push(unknownField([...path, key], names));
        continue;
      }
      const own = schemas
        .filter((schema) => Object.hasOwn(propertiesOf(schema), name))
        .map((schema) => propertiesOf(schema)[name]);
      if (field !== null || this.#allowsNull(own)) fields.set(name, this.value(field, own, [...path, name]));
    }

    // A default in one of several alternatives may not be meant for this one.
    for (const schema of this.#expand(declared, ({ allOf }) => toArray(allOf as JsonObject[]))) {
      for (const [name, field] of Object.entries(propertiesOf(schema))) {
        const fitting = fields.has(name) ? undefined : this.#defaultOf(field);
        if (fitting !== undefined) fields.set(name, fitting);
      }
    }
    return Object.fromEntries(fields);
  }

  /** Real catalogs have defaults that their own schema refuses, such as null for a string. Those are passed over. */
  #defaultOf(field: JsonObject): unknown {
    const schemas = this.#expand([field]);
    const types = this.#typesOf(schemas);
    const value = asType(structuredClone(field.default), types);
    const isListed = !Array.isArray(field.enum) || field.enum.includes(value);
    return isListed && hasType(value, types) ? value : undefined;
  }

  #text(value: string, schemas: JsonObject[]): string {
    const choices = schemas
      .flatMap((schema) => [...toArray(schema.enum), schema.const])
      .filter((choice) => typeof choice === 'string');
    const alike = choices.filter((choice) => choice.toLowerCase() === value.trim().toLowerCase());
    if (new Set(alike).size === 1) return alike[0];
    const format = schemas.find((schema) => schema.format)?.format;
    const isOddDate = (format === 'date' || format === 'date-time') && !WELL_FORMED[format].test(value);
    return (isOddDate && repairDate(value, format, this.timeZone)) || value;
  }

  #allowsNull(declared: JsonObject[]): boolean {
    const schemas = this.#expand(declared);
    return (
      this.#typesOf(schemas).includes('null') || schemas.some((schema) => toArray(schema.enum).includes(null))
    );
  }

  #typesOf(schemas: JsonObject[]): unknown[] {
    return schemas.flatMap((schema) =>
      schema.type ? toArray(schema.type) : toArray(schema.enum).map(typeOf),
    );
  }

  /** The schemas, with all that they refer to or combine. */
  #expand(schemas: JsonObject[], partsOf = branchesOf): JsonObject[] {
    const all = new Set(schemas);
    for (const schema of all) {
      for (const part of [...partsOf(schema), resolveReference(this.root, schema.$ref)])
        if (part) all.add(part);
    }
    return [...all];
  }
}

function hasType(value: unknown, types: unknown[]): boolean {
  return (
    types.length === 0 ||
    types.includes(typeOf(value)) ||
    (Number.isInteger(value) && types.includes('integer'))
  );
}

function asType(value: unknown, types: unknown[]): unknown {
  if (hasType(value, types)) return value;
  if (Number.isSafeInteger(value) && types.includes('string')) return String(value);
  if (typeof value !== 'string') return value;

  const text = value.trim();
  const isExact = NUMBER.test(text) && text.replace(/\D/g, '').length <= DIGITS_OF_A_DOUBLE;
  const reading = isExact
    ? Number(text)
    : /^(true|false)$/i.test(text)
      ? /^t/i.test(text)
      : structureIn(text);
  if (reading !== undefined && hasType(reading, types)) return reading;
  // With a separator in it, it might be one item or several.
  return types.includes('array') && /^[^,;，、；\n[{]+$/.test(text) ? [value] : value;
}

function structureIn(text: string): unknown {
  try {
    return /^[[{].*[\]}]$/s.test(text) ? parseLoosely(text) : undefined;
  } catch {
    return undefined;
  }
}
