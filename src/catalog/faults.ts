export const FAULT_RULES = {
  'file-skipped': 'Mend it, or start its name with "_" if it holds no skills.',
  'tool-skipped': 'Mend it or remove it.',
  'server-skipped': 'Mend its entry, or disable it.',
  'name-repeated': 'Rename or remove one.',
  'requires-missing': 'Add that skill, or stop requiring it.',
  'source-empty': 'Check the skills path.',
  'override-unmatched': 'Mend the name, or remove the override.',
  'setting-unmatched': 'Mend the setting, or remove it.',
};

/** Something that a catalog was made without. It is a warning at load, and a finding of lint. */
export interface CatalogFault {
  rule: keyof typeof FAULT_RULES;
  /** The file, and the line if it is known. */
  place: string;
  message: string;
  /** The name of the skill, if it could be read. */
  skill?: string;
  /** It could not be parsed, so it may have held any skill. */
  isUnreadable?: boolean;
}

export const describeFault = ({ place, message }: CatalogFault) => `${place}: ${message}`;

/** Whether a skill of this name may be missing only because of one of `faults`. */
export function mayBeLeftOut(faults: readonly CatalogFault[], name: string): boolean {
  return faults.some(({ skill, isUnreadable }) => isUnreadable || skill === name);
}
