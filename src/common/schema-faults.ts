import type { ErrorObject } from 'ajv';
import { stringifyAny } from './exact-json.js';
import { fitsDepth, isObject, MAX_DEPTH } from './json.js';
import { isSecretName, MASK } from './secret-names.js';
import { didYouMean, ellipsis } from './text.js';

export interface SchemaFault {
  path: string[];
  /** Names the field, what came and what is allowed. */
  message: string;
}

const show = (value: unknown) =>
  fitsDepth(value, MAX_DEPTH)
    ? ellipsis(value === undefined ? 'nothing' : stringifyAny(value), 80)
    : 'something nested too deeply';

export const quotePath = (path: readonly string[]) => `"${ellipsis(path.join('.'), 80)}"`;

/** Puts ajv's errors (from a validator with `verbose: true`) into words that a person or a model can act on. */
export function describeFaults(errors: readonly ErrorObject[], root: string): SchemaFault[] {
  const faults = errors.filter((error) => error.keyword !== 'if').map((error) => describe(error, root));
  return [...new Map(faults.map((fault) => [fault.message, fault])).values()];
}

export function unknownField(path: string[], declared: string[]): SchemaFault {
  const advice = didYouMean(path[path.length - 1], declared) || ` Known: ${declared.join(', ') || 'none'}.`;
  return { path, message: `${quotePath(path)} is not a known field.${advice}` };
}

function describe(error: ErrorObject, root: string): SchemaFault {
  const path = error.instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const quote = (keys: string[]) => (keys.length > 0 ? quotePath(keys) : root);
  const declared = Object.keys(isObject(error.parentSchema?.properties) ? error.parentSchema.properties : {});
  const unknownKey: unknown = error.params.additionalProperty ?? error.params.unevaluatedProperty;

  if (typeof unknownKey === 'string') {
    return unknownField([...path, unknownKey], declared);
  }
  if (error.keyword === 'required') {
    return { path, message: `${quote([...path, String(error.params.missingProperty)])} is required.` };
  }
  if (error.params.pattern === '\\S') return { path, message: `${quote(path)} must not be blank.` };
  const rule = Array.isArray(error.params.allowedValues)
    ? `must be one of ${ellipsis(error.params.allowedValues.map(show).join(', '), 600)}`
    : error.keyword === 'const'
      ? `must be ${show(error.params.allowedValue)}`
      : error.message;
  const got = path.some(isSecretName) ? MASK : show(error.data);
  return { path, message: `${quote(path)} ${rule}, but got ${got}.` };
}
