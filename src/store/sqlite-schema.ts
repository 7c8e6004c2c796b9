import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { type Builders, defineTables } from './tables.js';

export const { state, feedback, writes, journal, approvals, results, turns, traces, misroutes, proxySteps } =
  defineTables({ table: sqliteTable, text, integer, primaryKey, index } as unknown as Builders);
