import { eq } from 'drizzle-orm';
import { FALLBACK_NAME, type Skill } from '../catalog/skill.js';
import { Queue } from '../common/queue.js';
import type { Database } from './database.js';
import { stateOf } from './state.js';

/** For each caller. Past either, those seen longest ago are dropped. */
const LIMITS = { tools: 2000, bytes: 2 * 2 ** 20 };
/** Each caller has one row of skills' state, under a name that no skill may take. */
const ROW = { sessionId: '', skill: FALLBACK_NAME };
const KEY = 'proxied tools';

function withinLimits(tools: readonly Skill[]): Skill[] {
  let bytes = 0;
  return tools.slice(0, LIMITS.tools).filter((tool) => {
    bytes += Buffer.byteLength(JSON.stringify(tool)) + 1;
    return bytes < LIMITS.bytes;
  });
}

/** The definitions that came with requests and were routed, for `reindex --expand` and for teaching. */
export class ProxiedToolStore {
  readonly #writes = new Queue();

  constructor(private readonly database: Database) {}

  get waiting(): number {
    return this.#writes.length;
  }

  /** A tool replaces the caller's earlier one of that name. */
  async add(caller: string, tools: readonly Skill[]): Promise<void> {
    const latest = withinLimits(tools);
    const names = new Set(latest.map(({ name }) => name));
    await this.#writes.run(() =>
      stateOf(this.database, { ...ROW, caller }).update<Skill[]>(KEY, (earlier = []) =>
        withinLimits([...latest, ...earlier.filter(({ name }) => !names.has(name))]),
      ),
    );
  }

  flush(): Promise<void> {
    return this.#writes.idle();
  }

  async list(): Promise<{ caller: string; tools: Skill[] }[]> {
    await this.flush();
    if (!this.database.exists) return [];
    const rows = await this.database.query(({ db, tables: { state } }) =>
      db.select().from(state).where(eq(state.skill, ROW.skill)).orderBy(state.caller),
    );
    return rows
      .filter(({ key }) => key === KEY)
      .map(({ caller, value }) => ({ caller, tools: JSON.parse(value) }));
  }
}
