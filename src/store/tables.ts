import type * as pg from 'drizzle-orm/pg-core';

/** What a dialect builds tables with. They are typed as PostgreSQL's, and so are all queries. */
export interface Builders extends Pick<typeof pg, 'text' | 'primaryKey' | 'index'> {
  table: pg.PgTableFn<string>;
  integer(): pg.PgBigInt53BuilderInitial<''>;
}

/** Times are milliseconds since 1970, and structured values are JSON text. */
export function defineTables({ table, text, integer, primaryKey, index }: Builders) {
  const ofRequest = () => ({ caller: text().notNull(), requestId: text().notNull() });

  const state = table(
    'state',
    {
      caller: text().notNull(),
      sessionId: text().notNull(),
      skill: text().notNull(),
      key: text().notNull(),
      value: text().notNull(),
      version: integer().notNull(),
    },
    (row) => [primaryKey({ columns: [row.caller, row.sessionId, row.skill, row.key] })],
  );

  const feedback = table('feedback', {
    id: text().primaryKey(),
    skill: text().notNull(),
    query: text().notNull(),
    caller: text().notNull(),
    createdAt: integer().notNull(),
  });

  const writes = table(
    'writes',
    {
      ...ofRequest(),
      step: text().notNull(),
      fingerprint: text().notNull(),
      outcome: text(),
      aliveUntil: integer().notNull(),
      /** Of its claim, until that is ended. */
      owner: text(),
    },
    (row) => [
      primaryKey({ columns: [row.caller, row.requestId, row.step] }),
      index('writes_by_owner').on(row.owner),
    ],
  );

  const journal = table(
    'journal',
    { ...ofRequest(), step: text().notNull(), value: text().notNull(), createdAt: integer().notNull() },
    (row) => [
      primaryKey({ columns: [row.caller, row.requestId, row.step] }),
      index('journal_by_time').on(row.createdAt),
    ],
  );

  const approvals = table(
    'approvals',
    {
      id: text().primaryKey(),
      caller: text().notNull(),
      key: text().notNull().unique(),
      value: text().notNull(),
      createdAt: integer().notNull(),
      requestId: text(),
      decision: text(),
    },
    (row) => [index('approvals_by_request').on(row.caller, row.requestId)],
  );

  const results = table('results', {
    ref: text().primaryKey(),
    caller: text().notNull(),
    value: text().notNull(),
    createdAt: integer().notNull(),
  });

  const turns = table(
    'turns',
    { ...ofRequest(), sessionId: text().notNull(), value: text().notNull(), createdAt: integer().notNull() },
    (row) => [primaryKey({ columns: [row.caller, row.sessionId, row.requestId] })],
  );

  const traces = table(
    'traces',
    { ...ofRequest(), opening: text(), events: text().notNull(), createdAt: integer().notNull() },
    (row) => [
      index('traces_by_request').on(row.caller, row.requestId),
      index('traces_by_time').on(row.createdAt),
    ],
  );

  const misroutes = table('misroutes', {
    id: text().primaryKey(),
    value: text().notNull(),
    createdAt: integer().notNull(),
  });

  const proxySteps = table(
    'proxy_steps',
    { caller: text().notNull(), key: text().notNull(), value: text().notNull(), usedAt: integer().notNull() },
    (row) => [primaryKey({ columns: [row.caller, row.key] }), index('proxy_steps_by_time').on(row.usedAt)],
  );

  return { state, feedback, writes, journal, approvals, results, turns, traces, misroutes, proxySteps };
}

export type Tables = ReturnType<typeof defineTables>;
