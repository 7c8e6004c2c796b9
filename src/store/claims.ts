import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { eq } from 'drizzle-orm';
import { messageOf } from '../common/errors.js';
import { InFlight } from '../common/in-flight.js';
import type { Database } from './database.js';
import { Heartbeat } from './heartbeat.js';
import { leaseEnd, SILENT } from './lease.js';
import type { StepKey } from './step-key.js';

/** The right to do a write. Each way of ending it resolves after one try, and goes on trying until it lands. */
export interface Claim<T> {
  finish(outcome: T): Promise<void>;
  /** It had no effect, so the key is free again. */
  release(): Promise<void>;
  /** It may or may not have happened. */
  abandon(): Promise<void>;
}

const RETRY_MS = 250;
/** How long closing waits for a store that is down. What has not landed by then is unknown, which is safe. */
const PATIENCE_MS = 20_000;

/** Claims the keys of writes. Each claim has an owner, and nobody else's word ends it. */
export class Claims<T> {
  readonly #heartbeat: Heartbeat;
  readonly #landing = new InFlight();
  #giveUpAt = Number.POSITIVE_INFINITY;

  constructor(
    private readonly database: Database,
    private readonly onWarning: (message: string) => void,
  ) {
    this.#heartbeat = new Heartbeat(database.address, (error) =>
      onWarning(`Running writes can no longer show that they are alive. ${messageOf(error)}`),
    );
  }

  /** Exactly one of any number of callers, in any number of processes, gets the claim. */
  async claim(key: StepKey, fingerprint: string): Promise<Claim<T> | undefined> {
    const owner = randomUUID();
    const end = (values?: { outcome: string } | { aliveUntil: number }) =>
      this.#end(owner, key, () =>
        this.database.query(({ db, tables: { writes } }): PromiseLike<unknown> => {
          const isOwn = eq(writes.owner, owner);
          return values
            ? db
                .update(writes)
                .set({ ...values, owner: null })
                .where(isOwn)
            : db.delete(writes).where(isOwn);
        }),
      );

    this.#heartbeat.start(owner);
    const won = await this.database
      .query(({ db, tables: { writes } }) =>
        db
          .insert(writes)
          .values({ ...key, fingerprint, owner, aliveUntil: leaseEnd() })
          .onConflictDoNothing()
          .returning({ step: writes.step }),
      )
      .catch((error: unknown) => {
        // The row may have landed and only the answer been lost.
        void end();
        throw error;
      });
    if (won.length === 0) return void this.#heartbeat.stop(owner);
    return {
      finish: (outcome) => end({ outcome: JSON.stringify(outcome) }),
      release: () => end(),
      abandon: () => end({ aliveUntil: SILENT }),
    };
  }

  async close(): Promise<void> {
    this.#giveUpAt = Date.now() + PATIENCE_MS;
    await this.#landing.idle();
    await this.#heartbeat.close();
  }

  /** The write stays alive meanwhile, so that its repeats wait for the result. */
  async #end(owner: string, { requestId }: StepKey, change: () => Promise<unknown>): Promise<void> {
    const retry = async (error: unknown) => {
      const subject = `The end of a write of request "${requestId}"`;
      this.onWarning(`${subject} could not be recorded, and will be tried again. ${messageOf(error)}`);
      while (Date.now() < this.#giveUpAt) {
        await sleep(RETRY_MS);
        const [{ status }] = await Promise.allSettled([change()]);
        if (status === 'fulfilled') return;
      }
      this.onWarning(`${subject} was never recorded, so its outcome counts as unknown.`);
    };
    const firstTry = change();
    void this.#landing.add(firstTry.catch(retry).finally(() => this.#heartbeat.stop(owner)));
    await firstTry.catch(() => undefined);
  }
}
