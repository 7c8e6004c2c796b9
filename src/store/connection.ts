import type { NodePgDatabase } from 'drizzle-orm/node-postgres';
import type { Tables } from './tables.js';

export interface Connection {
  db: NodePgDatabase;
  tables: Tables;
  close(): Promise<void>;
}
