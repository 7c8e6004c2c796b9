import type { Ajv, ValidateFunction } from 'ajv';
import { type ErrorCode, SkillRouterError } from './errors.js';
import { fitsDepth, isSmall, type JsonObject, MAX_DEPTH } from './json.js';
import { requireNow } from './package.js';
import { describeFaults, type SchemaFault } from './schema-faults.js';

const compilerFor = (allErrors: boolean) =>
  new (requireNow('ajv') as typeof import('ajv')).Ajv({
    allErrors,
    verbose: true,
    strict: false,
    meta: false,
    validateSchema: false,
    // Limits count UTF-16 units, which takes no pass over a long text.
    unicode: false,
    logger: false,
  });

/** A large value may have millions of faults, so only its first is looked for. */
type Search = 'all' | 'first';
const compilers: Partial<Record<Search, Ajv>> = {};

/** One of our own inputs: a JSON Schema, compiled on first use, and the type that it guarantees. */
export class Shape<T> {
  readonly #validators: Partial<Record<Search, ValidateFunction<T>>> = {};

  constructor(
    readonly title: string,
    readonly schema: JsonObject,
  ) {}

  faults(value: unknown): SchemaFault[] {
    const search = isSmall(value) ? 'all' : 'first';
    compilers[search] ??= compilerFor(search === 'all');
    this.#validators[search] ??= compilers[search].compile<T>(this.schema);
    const validate = this.#validators[search];
    return validate(value) ? [] : describeFaults(validate.errors?.slice(0, 20) ?? [], this.title);
  }

  /** Returns `value` typed, or throws all that is wrong with it. */
  check(value: unknown, code: ErrorCode = 'invalid_request', locate?: (path: string[]) => string): T {
    const faults = this.faults(value);
    if (faults.length === 0) return value as T;
    const messages = faults.map(({ path, message }) => (locate ? `${locate(path)}: ${message}` : message));
    throw new SkillRouterError(code, messages.join(locate ? '\n' : ' '));
  }
}

export function objectSchema(properties: JsonObject, required: string[] = []): JsonObject {
  return { type: 'object', properties, required, additionalProperties: false };
}

/** Deeper values would overflow the stack of whatever serialises them. */
export function checkNesting(request: unknown): void {
  const limit = 2 * MAX_DEPTH;
  if (!fitsDepth(request, limit))
    throw new SkillRouterError('invalid_request', `The request is nested more than ${limit} deep.`);
}
