import { and, asc, desc, eq, isNotNull } from 'drizzle-orm';
import { Queue } from '../common/queue.js';
import type { Database } from './database.js';

/** Some of a request's events, as a JSON array. The first part of each run also has its `opening`, for lists. */
export interface TracePart {
  caller: string;
  requestId: string;
  opening: string | null;
  events: string;
  createdAt: number;
}

const FLUSH_AFTER_MS = 50;
const ROWS_PER_INSERT = 200;

/** Writes in batches, so that a call never waits for its own trace. */
export class TraceStore {
  readonly #flushes = new Queue();
  readonly #waiting: (() => TracePart)[] = [];

  constructor(
    private readonly database: Database,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** `take` is called when the batch is written. */
  schedule(take: () => TracePart): void {
    const count = this.#waiting.push(take);
    if (count === 1) setTimeout(() => this.flush(), FLUSH_AFTER_MS);
    if (count === ROWS_PER_INSERT) void this.flush();
  }

  flush(): Promise<void> {
    return this.#flushes
      .run(async () => {
        while (this.#waiting.length > 0) {
          const rows = this.#waiting.splice(0, ROWS_PER_INSERT).map((take) => take());
          await this.database.query(({ db, tables }) => db.insert(tables.traces).values(rows));
        }
      })
      .catch((error: unknown) => {
        for (const take of this.#waiting.splice(0)) take();
        this.onFailure(error);
      });
  }

  async read<Event>(caller: string, requestId: string): Promise<Event[]> {
    await this.flush();
    const rows = await this.database.query(({ db, tables: { traces } }) =>
      db
        .select()
        .from(traces)
        .where(and(eq(traces.caller, caller), eq(traces.requestId, requestId)))
        .orderBy(asc(traces.createdAt)),
    );
    return rows.flatMap(({ events }) => JSON.parse(events));
  }

  async recent(caller: string, count: number): Promise<{ requestId: string; at: number; opening: string }[]> {
    await this.flush();
    if (!this.database.exists) return [];
    const rows = await this.database.query(({ db, tables: { traces } }) =>
      db
        .select({ requestId: traces.requestId, at: traces.createdAt, opening: traces.opening })
        .from(traces)
        .where(and(eq(traces.caller, caller), isNotNull(traces.opening)))
        .orderBy(desc(traces.createdAt))
        .limit(count),
    );
    return rows.map((row) => ({ ...row, opening: JSON.parse(row.opening ?? '""') }));
  }
}
