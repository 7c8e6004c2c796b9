import { fromBigInt, isLongInteger, isRound, mayBeRounded } from '../common/exact-json.js';
import { copyJson, isObject, type JsonObject, MAX_DEPTH, setField } from '../common/json.js';
import { MAX_CONTAINERS, MAX_VALUES } from '../common/json-scan.js';
import { quotePath, type SchemaFault, unknownField } from '../common/schema-faults.js';
import { repairDate } from './dates.js';
import { type Default, type Expectation, typeOf } from './expectation.js';
import { MAX_MENDED_LENGTH, parseLoosely, parseStrictly } from './parse.js';

const NUMBER = /^[+-]?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
const DIGITS_OF_A_DOUBLE = 15;
const WELL_FORMED = {
  date: /^\d{4}-\d\d-\d\d$/,
  'date-time': /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d.*(Z|[+-]\d\d:\d\d)$/,
};
const MAX_FAULTS = 100;
/** What one slow repair costs at least, in characters of sloppy JSON. So a call gets a thousand. */
const SLOW_REPAIR = MAX_MENDED_LENGTH / 1000;

export interface RepairOptions {
  timeZone: string;
  /** Which fields get their `default` when they are left out. */
  defaults: 'all' | 'required' | 'none';
}

/** Brings arguments in line with their schema where there is one way to. The rest is left for validation to report. */
export class Repair {
  /** What validation would not see: undeclared fields, and numbers that cannot be kept exactly. */
  readonly faults: SchemaFault[] = [];
  readonly #path: (string | number)[] = [];
  readonly #dates = new Map<string, string | undefined>();
  #effortLeft = MAX_MENDED_LENGTH;
  #valuesLeft = 2 * MAX_VALUES;
  #containersLeft = MAX_CONTAINERS;
  /** How many items there are in all the lists. */
  items = 0;

  constructor(private readonly options: RepairOptions) {}

  /** A repaired copy. It throws if JSON in strings, or defaults, make the value too large or too deep. */
  value(given: unknown, expected: Expectation): unknown {
    const value = this.#asType(typeof given === 'bigint' ? fromBigInt(given) : given, expected);
    if (typeof value === 'object' && value !== null) this.#containersLeft--;
    if (this.#valuesLeft-- < 0 || this.#containersLeft < 0 || this.#path.length > 2 * MAX_DEPTH)
      throw new Error('they are too large');
    if (isInexact(value, expected.types)) this.#fault(tooLong);
    else if (typeof value === 'string') return this.#text(value, expected);
    if (isObject(value)) return this.#object(value, expected);
    if (!Array.isArray(value)) return value;
    this.items += value.length;
    return value.map((item, at) => this.#within(at, item, expected.item(at)));
  }

  #within(key: string | number, given: unknown, expected: Expectation): unknown {
    this.#path.push(key);
    const value = this.value(asJson(given), expected);
    this.#path.pop();
    return value;
  }

  #fault(describe: (path: string[]) => SchemaFault): void {
    if (this.faults.length < MAX_FAULTS) this.faults.push(describe(this.#path.map(String)));
  }

  #object(value: JsonObject, expected: Expectation): JsonObject {
    const { names } = expected;
    // A nested object that declares no fields is a free-form one.
    const isOpen = expected.isOpen || (this.#path.length > 0 && names.size === 0);
    const fields: JsonObject = {};
    for (const key of Object.keys(value)) {
      const field = value[key];
      if (field === undefined) continue;
      const name = names.has(key) ? key : expected.renamed(key);
      if (name === undefined || (name !== key && Object.hasOwn(value, name))) {
        if (isOpen) setField(fields, key, this.#within(key, field, expected.field()));
        else this.#fault((path) => unknownField([...path, key], [...names]));
        continue;
      }
      const own = expected.field(name);
      if (field !== null || own.allowsNull) setField(fields, name, this.#within(name, field, own));
    }

    const { defaults } = this.options;
    for (const declared of defaults === 'none' ? [] : expected.defaults) {
      if (Object.hasOwn(fields, declared.name) || (defaults === 'required' && !declared.isRequired)) continue;
      const fitting = this.#defaultOf(declared);
      if (fitting !== undefined) setField(fields, declared.name, fitting);
    }
    return fields;
  }

  /** Real catalogs have defaults that their own schema refuses, such as null for a string. Those are passed over. */
  #defaultOf({ schema, expected }: Default): unknown {
    this.#valuesLeft--;
    const value = this.#asType(copyJson(schema.default), expected);
    const isListed = !Array.isArray(schema.enum) || schema.enum.includes(value);
    return isListed && hasType(value, expected.types) && !mayBeRounded(value) ? value : undefined;
  }

  #text(value: string, { choices, format }: Expectation): string {
    const choice = choices.size > 0 ? choices.get(value.trim().toLowerCase()) : undefined;
    if (choice !== undefined) return choice;
    if ((format !== 'date' && format !== 'date-time') || WELL_FORMED[format].test(value)) return value;
    const key = `${format} ${value}`;
    if (!this.#dates.has(key) && this.#effortLeft > 0) {
      this.#effortLeft -= SLOW_REPAIR;
      this.#dates.set(key, repairDate(value, format, this.options.timeZone));
    }
    return this.#dates.get(key) ?? value;
  }

  #asType(value: unknown, { types, allowsNull, choices }: Expectation): unknown {
    if (hasType(value, types)) return value;
    if (Number.isSafeInteger(value) && types.includes('string')) return String(value);
    if (typeof value !== 'string') return value;

    const text = value.trim();
    // A word for nothing is never the one item of a list.
    if (/^null$/i.test(text)) return allowsNull && !choices.has('null') ? null : value;
    if (allowsNull && /^(None|undefined)$/.test(text)) return value;
    const reading =
      numberIn(text) ?? (/^(true|false)$/i.test(text) ? /^t/i.test(text) : this.#structureIn(text));
    if (reading !== undefined && hasType(reading, types)) return reading;
    // With a separator in it, it might be one item or several.
    return types.includes('array') && text && !/[,;，、；\n[{]/.test(text) ? [value] : value;
  }

  #structureIn(text: string): unknown {
    if (!/^[[{]/.test(text) || !/[\]}]/.test(text.slice(-1)) || this.#effortLeft <= 0) return undefined;
    const strict = parseStrictly(text);
    if (strict !== undefined) return strict;
    this.#effortLeft -= Math.max(SLOW_REPAIR, text.length);
    try {
      return parseLoosely(text);
    } catch {
      return undefined;
    }
  }
}

/** A library caller's Date or URL has no fields to copy. It counts as it would have come over HTTP. */
const asJson = (value: unknown): unknown =>
  isObject(value) && typeof value.toJSON === 'function' ? value.toJSON() : value;

function hasType(value: unknown, types: unknown[]): boolean {
  return (
    types.length === 0 ||
    types.includes(typeOf(value)) ||
    (Number.isInteger(value) && types.includes('integer'))
  );
}

function numberIn(text: string): number | undefined {
  if (text.length > 400 || !NUMBER.test(text)) return undefined;
  const isExact = /^[+-]?\d+$/.test(text)
    ? !isLongInteger(text) || isRound(text)
    : text.replace(/\D/g, '').length <= DIGITS_OF_A_DOUBLE;
  return isExact ? Number(text) : undefined;
}

/** A number that has lost digits already, or digits that would be lost in making them the number that is expected. */
function isInexact(value: unknown, types: unknown[]): boolean {
  if (typeof value === 'number')
    return mayBeRounded(value, hasType(0.5, types) ? undefined : Number.MAX_VALUE);
  return (
    typeof value === 'string' && !hasType(value, types) && hasType(0, types) && isLongInteger(value.trim())
  );
}

/** It does not quote the number: a model would send the rounded digits back. */
const tooLong = (path: string[]): SchemaFault => ({
  path,
  message: `${quotePath(path)} has more digits than a number can keep. It can be sent only as a string, to a field that takes one.`,
});
