import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';

// Times are milliseconds since 1970, and structured values are JSON text.
const ofRequest = () => ({ caller: text().notNull(), requestId: text().notNull() });

export const state = sqliteTable(
  'state',
  {
    caller: text().notNull(),
    sessionId: text().notNull(),
    skill: text().notNull(),
    key: text().notNull(),
    value: text().notNull(),
    version: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.caller, table.sessionId, table.skill, table.key] })],
);

export const feedback = sqliteTable('feedback', {
  id: text().primaryKey(),
  skill: text().notNull(),
  query: text().notNull(),
  caller: text().notNull(),
  createdAt: integer().notNull(),
});

export const writes = sqliteTable(
  'writes',
  {
    ...ofRequest(),
    step: text().notNull(),
    fingerprint: text().notNull(),
    outcome: text(),
    aliveUntil: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.caller, table.requestId, table.step] })],
);

export const journal = sqliteTable(
  'journal',
  { ...ofRequest(), step: text().notNull(), value: text().notNull(), createdAt: integer().notNull() },
  (table) => [primaryKey({ columns: [table.caller, table.requestId, table.step] })],
);

export const approvals = sqliteTable('approvals', {
  id: text().primaryKey(),
  caller: text().notNull(),
  key: text().notNull().unique(),
  value: text().notNull(),
  createdAt: integer().notNull(),
});

export const results = sqliteTable('results', {
  ref: text().primaryKey(),
  caller: text().notNull(),
  value: text().notNull(),
  createdAt: integer().notNull(),
});

export const turns = sqliteTable(
  'turns',
  { ...ofRequest(), sessionId: text().notNull(), value: text().notNull(), createdAt: integer().notNull() },
  (table) => [primaryKey({ columns: [table.caller, table.sessionId, table.requestId] })],
);

export const traces = sqliteTable(
  'traces',
  { ...ofRequest(), opening: text(), events: text().notNull(), createdAt: integer().notNull() },
  (table) => [
    index('traces_by_request').on(table.caller, table.requestId),
    index('traces_by_time').on(table.createdAt),
  ],
);

export const misroutes = sqliteTable('misroutes', {
  id: text().primaryKey(),
  value: text().notNull(),
  createdAt: integer().notNull(),
});
