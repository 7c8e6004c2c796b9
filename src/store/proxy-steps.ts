import { and, eq, inArray, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { parseExactly, stringifyExactly } from '../common/exact-json.js';
import type { Connection } from './connection.js';
import type { Database } from './database.js';

const KEYS_PER_QUERY = 1000;
const MEMORY_BYTES = 32 * 2 ** 20;
/** A conversation that goes on keeps its first steps from expiring. */
const RENEW_AFTER_MS = 3_600_000;

/** What the proxy did at each step of a conversation, so that any server can do the same again. */
export class ProxyStepStore {
  /** For while the database is down. */
  readonly #recent = new LRUCache<string, string>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: (value, key) => 2 * (value.length + key.length),
  });

  constructor(
    private readonly database: Database,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** It does not reject. */
  async read<T>(caller: string, keys: readonly string[]): Promise<Map<string, T>> {
    const stored = new Map<string, string>();
    try {
      for (let at = 0; at < keys.length && this.database.exists; at += KEYS_PER_QUERY) {
        const some = keys.slice(at, at + KEYS_PER_QUERY);
        for (const { key, value } of await this.database.query((connection) =>
          select(connection, caller, some),
        ))
          stored.set(key, value);
      }
    } catch (error) {
      this.onFailure(error);
    }
    return new Map(
      keys.flatMap((key) => {
        const value = stored.get(key) ?? this.#recent.get(`${key} ${caller}`);
        return value === undefined ? [] : [[key, parseExactly(value) as T]];
      }),
    );
  }

  /** It does not reject. */
  async write(caller: string, steps: ReadonlyMap<string, unknown>): Promise<void> {
    const rows = [...steps].map(([key, step]) => ({
      caller,
      key,
      value: stringifyExactly(step),
      usedAt: Date.now(),
    }));
    if (rows.length === 0) return;
    for (const { key, value } of rows) this.#recent.set(`${key} ${caller}`, value);
    await this.database
      .query(({ db, tables: { proxySteps } }) =>
        db
          .insert(proxySteps)
          .values(rows)
          .onConflictDoUpdate({
            target: [proxySteps.caller, proxySteps.key],
            set: { value: sql`excluded.value`, usedAt: Date.now() },
          }),
      )
      .catch(this.onFailure);
  }
}

async function select({ db, tables: { proxySteps } }: Connection, caller: string, keys: string[]) {
  const isWanted = and(eq(proxySteps.caller, caller), inArray(proxySteps.key, keys));
  const rows = await db.select().from(proxySteps).where(isWanted);
  if (rows.some(({ usedAt }) => usedAt < Date.now() - RENEW_AFTER_MS))
    await db.update(proxySteps).set({ usedAt: Date.now() }).where(isWanted);
  return rows;
}
