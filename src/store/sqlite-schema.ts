import { integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';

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
