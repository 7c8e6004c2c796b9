import { and, eq, type SQL } from 'drizzle-orm';
import type { Tables } from './tables.js';

/** Names one step of one outside request. */
export interface StepKey {
  caller: string;
  requestId: string;
  step: string;
}

export const nameOf = ({ caller, requestId, step }: StepKey) => JSON.stringify([caller, requestId, step]);

export function isStep(table: Tables['writes' | 'journal'], key: StepKey): SQL | undefined {
  return and(eq(table.caller, key.caller), eq(table.requestId, key.requestId), eq(table.step, key.step));
}
