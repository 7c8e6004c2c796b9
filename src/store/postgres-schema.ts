import { bigint, index, pgSchema, primaryKey, text } from 'drizzle-orm/pg-core';
import { defineTables } from './tables.js';

/** A schema of our own, because DATABASE_URL may name a database that holds other things. */
export const SCHEMA = 'skill_router';

export const { state, feedback, writes, journal, approvals, results, turns, traces, misroutes, proxySteps } =
  defineTables({
    table: pgSchema<string>(SCHEMA).table,
    text,
    integer: () => bigint({ mode: 'number' }),
    primaryKey,
    index,
  });
