import { LRUCache } from 'lru-cache';
import type { RoutingEvent } from '../trace/contract.js';
import type { CallerRouter } from './caller-router.js';
import { type SessionState, type StepOptions, ToolSession } from './tool-session.js';
import { prefixKeys } from './transcript.js';

const MAX_BYTES = 16 * 2 ** 20;
const BYTES_PER_ENTRY = 200;

/** Sessions for frameworks that hand over the messages and keep nothing. A conversation is known by what was said. */
export class SessionMemory {
  readonly #states = new LRUCache<string, SessionState>({
    maxSize: MAX_BYTES,
    sizeCalculation: (state) => BYTES_PER_ENTRY + JSON.stringify(state).length,
  });

  /** The session as it stands for the next step. `owner` keeps apart conversations that read the same. */
  async step(
    router: CallerRouter,
    messages: readonly object[],
    { owner, report, ...options }: StepOptions & { owner: string; report(event: RoutingEvent): void },
  ): Promise<ToolSession> {
    const keys = prefixKeys(messages, owner);
    const whole = keys[keys.length - 1];
    const known = keys.findLast((key) => key !== whole && this.#states.has(key));
    const session = new ToolSession(router, report, known ? this.#states.get(known) : undefined);
    await session.catchUp(messages, known ? keys.indexOf(known) : 0);
    const { route } = await session.next(messages, options);
    if (!route?.degraded) this.#states.set(whole, session.state);
    return session;
  }
}
