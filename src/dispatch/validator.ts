import type { ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { isSmall, type JsonObject, sortedJson } from '../common/json.js';
import { memoByObject } from '../common/memo.js';
import { describeFaults, type SchemaFault } from '../common/schema-faults.js';
import { quickPattern, safePattern } from './pattern.js';
import { stoppedAfter } from './time-limit.js';

/** Many times what 100,000 rows take. */
const LARGE_LIMIT_MS = 2000;

const forSmall = memoByObject((schema: JsonObject) => compile(schema, false));
const forLarge = memoByObject((schema: JsonObject) => compile(schema, true));

/**
 * What is wrong with `value` under a normalised schema, which is compiled when first used. A large value may have
 * millions of faults, so only its first is looked for, and under one time limit for all its patterns.
 */
export function faultsOf(schema: JsonObject, value: unknown, title: string): SchemaFault[] {
  const isLarge = !isSmall(value);
  const validate = (isLarge ? forLarge : forSmall)(schema);
  const isValid = isLarge
    ? stoppedAfter(LARGE_LIMIT_MS, 'checking so much', () => validate(value))
    : validate(value);
  const errors = validate.errors?.slice(0, 100) ?? [];
  // They hold on to the value.
  validate.errors = null;
  return isValid ? [] : describeFaults(errors, title);
}

/** An instance for each schema, because ajv never frees what it has compiled. */
function compile(schema: JsonObject, isLarge: boolean): ValidateFunction {
  const ajv = new Ajv2020({
    allErrors: !isLarge,
    verbose: true,
    strict: false,
    strictNumbers: true,
    meta: false,
    validateSchema: false,
    logger: false,
    ownProperties: true,
    multipleOfPrecision: 8,
    code: { regExp: Object.assign(isLarge ? quickPattern : safePattern, { code: 'pattern' }) },
  });
  // ajv's own compares every pair of items.
  if (isLarge) {
    ajv.removeKeyword('uniqueItems').addKeyword({
      keyword: 'uniqueItems',
      type: 'array',
      error: { message: 'must NOT have duplicate items' },
      validate: (isWanted: boolean, items: unknown[]) =>
        !isWanted || new Set(items.map(sortedJson)).size === items.length,
    });
  }
  return formats.default(ajv).compile(schema);
}
