import { branchesOf, propertiesOf, resolveReference } from '../catalog/normalise-schema.js';
import { argumentName } from '../catalog/tool-name.js';
import { isObject, type JsonObject, toArray } from '../common/json.js';
import { memoByObject } from '../common/memo.js';

export const typeOf = (value: unknown) =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;

const listOf = (schemas: unknown) => toArray(schemas as JsonObject[] | undefined);

/** One schema document, and what has been worked out of it. A recursive schema meets the same places again. */
class Document {
  readonly #ids = new Map<JsonObject, number>();
  readonly #known = new Map<string, Expectation>();

  constructor(readonly root: JsonObject) {}

  expecting(declared: JsonObject[]): Expectation {
    for (const schema of declared) if (!this.#ids.has(schema)) this.#ids.set(schema, this.#ids.size);
    const key = declared.map((schema) => this.#ids.get(schema)).join();
    const expectation = this.#known.get(key) ?? new Expectation(this, declared);
    this.#known.set(key, expectation);
    return expectation;
  }

  /** The schemas, with all that they refer to or combine. */
  expand(schemas: JsonObject[], partsOf = branchesOf): JsonObject[] {
    const all = new Set(schemas);
    for (const schema of all) {
      for (const part of [...partsOf(schema), resolveReference(this.root, schema.$ref)])
        if (part) all.add(part);
    }
    return [...all];
  }
}

/** Any of these says what kind of value is meant. */
const NARROWING = 'type enum const $ref allOf anyOf oneOf not properties items'.split(' ');
const isUntyped = (schema: JsonObject) => !NARROWING.some((keyword) => keyword in schema);

export interface Default {
  name: string;
  schema: JsonObject;
  expected: Expectation;
  isRequired: boolean;
}

/** What a schema expects at one place in the arguments. It is worked out once, however many rows there are. */
export class Expectation {
  readonly types: unknown[];
  readonly allowsNull: boolean;
  readonly format: unknown;
  /** The strings that it lists, by their lower case. Those that differ only in case are left out. */
  readonly choices = new Map<string, string | undefined>();
  /** The fields that it declares. */
  readonly names: ReadonlySet<string>;
  /** It expressly allows more fields. */
  readonly isOpen: boolean;
  readonly #schemas: JsonObject[];
  readonly #tupleLength: number;
  readonly #children = new Map<string | number | undefined, Expectation>();
  #defaults?: Default[];
  #bySafeName?: Map<string, string>;

  constructor(
    private readonly document: Document,
    private readonly declared: JsonObject[],
  ) {
    const schemas = document.expand(declared);
    this.#schemas = schemas;
    this.types = schemas.flatMap(({ type, enum: listed }) =>
      type ? toArray(type) : toArray(listed).map(typeOf),
    );
    const listed = schemas.flatMap((schema) => [...toArray(schema.enum), schema.const]);
    const alternatives = schemas.flatMap(({ anyOf, oneOf }) => [...listOf(anyOf), ...listOf(oneOf)]);
    const ends = schemas.filter((schema) => !schema.$ref && branchesOf(schema).length === 0);
    this.allowsNull =
      this.types.includes('null') ||
      listed.includes(null) ||
      (this.types.length === 0 && ends.every(isUntyped)) ||
      alternatives.some((schema) => Object.keys(schema).length === 0);
    for (const choice of new Set(listed.filter((value) => typeof value === 'string'))) {
      const lower = choice.toLowerCase();
      this.choices.set(lower, this.choices.has(lower) ? undefined : choice);
    }
    this.format = schemas.find((schema) => schema.format)?.format;
    this.names = new Set(
      schemas.flatMap((schema) => [
        ...Object.keys(propertiesOf(schema)),
        ...toArray(schema.required as string[]),
      ]),
    );
    this.isOpen = schemas.some(
      (schema) => schema.additionalProperties || schema.unevaluatedProperties || schema.patternProperties,
    );
    this.#tupleLength = Math.max(0, ...schemas.map(({ prefixItems }) => toArray(prefixItems).length));
  }

  item(at: number): Expectation {
    return this.#child(Math.min(at, this.#tupleLength), ({ prefixItems, items }) => [
      toArray(prefixItems)[at] ?? items,
    ]);
  }

  /** A declared field, or with no name, any other. */
  field(name?: string): Expectation {
    return this.#child(name, (schema) => {
      if (name === undefined) return [schema.additionalProperties, schema.unevaluatedProperties];
      return Object.hasOwn(propertiesOf(schema), name) ? [propertiesOf(schema)[name]] : [];
    });
  }

  /** The field that a provider was shown under this name. */
  renamed(key: string): string | undefined {
    this.#bySafeName ??= new Map([...this.names].map((name) => [argumentName(name), name]));
    return this.#bySafeName.get(key);
  }

  /** A default in one of several alternatives may not be meant for this one, so it is not among these. */
  get defaults(): Default[] {
    if (this.#defaults) return this.#defaults;
    const applying = this.document.expand(this.declared, ({ allOf }) => listOf(allOf));
    const required = applying.flatMap((schema) => toArray(schema.required));
    this.#defaults = applying
      .flatMap((schema) => Object.entries(propertiesOf(schema)))
      .filter(([, schema]) => schema.default !== undefined)
      .map(([name, schema]) => ({
        name,
        schema,
        expected: this.document.expecting([schema]),
        isRequired: required.includes(name),
      }));
    return this.#defaults;
  }

  #child(key: string | number | undefined, partsOf: (schema: JsonObject) => unknown[]): Expectation {
    let child = this.#children.get(key);
    if (!child) {
      child = this.document.expecting([...new Set(this.#schemas.flatMap(partsOf).filter(isObject))]);
      this.#children.set(key, child);
    }
    return child;
  }
}

export const expectationOf = memoByObject((root: JsonObject) => new Document(root).expecting([root]));
