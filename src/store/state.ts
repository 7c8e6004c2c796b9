import { and, eq } from 'drizzle-orm';
import type { SkillState } from '../catalog/skill.js';
import type { Connection } from './connection.js';
import type { Database } from './database.js';

export interface StateOwner {
  caller: string;
  sessionId: string;
  skill: string;
}

/** PostgreSQL refuses NUL in text. */
const storable = (key: string) => key.replaceAll('\0', '\u2400');

export function stateOf(database: Database, owner: StateOwner): SkillState {
  const isEntry = ({ state }: Connection['tables'], key: string) =>
    and(
      eq(state.caller, owner.caller),
      eq(state.sessionId, owner.sessionId),
      eq(state.skill, owner.skill),
      eq(state.key, storable(key)),
    );

  async function read<T>(key: string): Promise<{ value?: T; version: number }> {
    const [row] = await database.query(({ db, tables }) =>
      db.select().from(tables.state).where(isEntry(tables, key)),
    );
    return row ? { value: JSON.parse(row.value), version: row.version } : { version: 0 };
  }

  async function update<T>(key: string, change: (current: T | undefined) => T): Promise<T> {
    for (;;) {
      const current = await read<T>(key);
      const value = change(current.value);
      const set = { value: JSON.stringify(value ?? null), version: current.version + 1 };
      const written = await database.query(({ db, tables: { state } }) =>
        db
          .insert(state)
          .values({ ...owner, key: storable(key), ...set })
          .onConflictDoUpdate({
            target: [state.caller, state.sessionId, state.skill, state.key],
            set,
            setWhere: eq(state.version, current.version),
          })
          .returning({ version: state.version }),
      );
      if (written.length > 0) return value;
    }
  }

  return {
    get: async <T>(key: string) => (await read<T>(key)).value,
    set: async (key, value) => void (await update(key, () => value)),
    update,
  };
}

/** The same state, with changes kept in memory alone. */
export function withoutSaving(state: SkillState): SkillState {
  const changes = new Map<string, unknown>();
  const get = async <T>(key: string) => (changes.has(key) ? (changes.get(key) as T) : state.get<T>(key));
  return {
    get,
    set: async (key, value) => void changes.set(key, value),
    async update<T>(key: string, change: (current: T | undefined) => T) {
      return changes.set(key, change(await get<T>(key))).get(key) as T;
    },
  };
}
