import { FAULT_RULES } from '../../catalog/faults.js';

/** Every rule that a finding may have. */
export const RULES = [
  ...Object.keys(FAULT_RULES),
  ...['confused-pair', 'examples-unreached', 'name-vague', 'name-abbreviated', 'name-not-verb-first'],
  ...['short', 'long', 'scope', 'triggers', 'exclusions', 'result'].map((part) => `description-${part}`),
  ...['field-undescribed', 'schema-open', 'schema-refused'],
];
