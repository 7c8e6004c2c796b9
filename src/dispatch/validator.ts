import type { ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import type { JsonObject } from '../common/json.js';
import { memoByObject } from '../common/memo.js';
import { describeFaults, type SchemaFault } from '../common/schema-faults.js';
import { safePattern } from './pattern.js';

const compiled = memoByObject(compile);

/** All that is wrong with `value` under a normalised schema, which is compiled when first used. */
export function faultsOf(schema: JsonObject, value: unknown, title: string): SchemaFault[] {
  const validate = compiled(schema);
  return validate(value) ? [] : describeFaults(validate.errors?.slice(0, 100) ?? [], title);
}

/** An instance for each schema, because ajv never frees what it has compiled. */
function compile(schema: JsonObject): ValidateFunction {
  const ajv = new Ajv2020({
    allErrors: true,
    verbose: true,
    strict: false,
    strictNumbers: true,
    meta: false,
    validateSchema: false,
    logger: false,
    ownProperties: true,
    multipleOfPrecision: 8,
    code: { regExp: Object.assign(safePattern, { code: 'safePattern' }) },
  });
  return formats.default(ajv).compile(schema);
}
