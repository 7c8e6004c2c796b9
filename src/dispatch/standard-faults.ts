import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { JsonObject } from '../common/json.js';
import { quotePath, type SchemaFault } from '../common/schema-faults.js';
import { isSecretName, MASK } from '../common/secret-names.js';
import { ellipsis } from '../common/text.js';

const MAX_ISSUES = 100;

/** A Standard Schema's issues with `value`, in the same form as a JSON Schema's. */
export function faultsIn(
  issues: readonly StandardSchemaV1.Issue[],
  value: unknown,
  title: string,
): SchemaFault[] {
  return Array.from(issues.slice(0, MAX_ISSUES), ({ path: steps = [], message }) => {
    const path = Array.from(steps, (step) => String(typeof step === 'object' ? step.key : step));
    const given = path.reduce((owner, key) => (owner as JsonObject | undefined)?.[key], value);
    // Some libraries quote the value.
    const isQuotable = given && typeof given !== 'object';
    const said =
      isQuotable && path.some(isSecretName)
        ? message.replaceAll(JSON.stringify(String(given)), MASK).replaceAll(String(given), MASK)
        : message;
    // With a colon after it, a name such as "password" would have the reason taken for its value.
    const subject = path.length > 0 ? quotePath(path) : title;
    return { path, message: `${subject} failed a check (${ellipsis(said, 300)}).` };
  });
}
