import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { ProtocolError } from '@modelcontextprotocol/client';
import type { JsonObject } from '../../common/json.js';
import { Queue } from '../../common/queue.js';
import { LONGEST_TIMER_MS } from '../../common/timers.js';
import type { SourcedSkill } from '../definition.js';
import type { CatalogFault } from '../faults.js';
import { SkillError } from '../skill-error.js';
import { Backoff } from './backoff.js';
import type { McpServerConfig } from './config.js';
import { detailsOf, didNotRun, needsNewSession, statusOf } from './failure.js';
import { McpSession } from './session.js';
import { type Call, skillsOf } from './tool-skill.js';

/** A server that takes longer joins the catalog when it is ready. */
const WAIT_AT_START_MS = 10_000;
const RESTART = { firstMs: 500, longestMs: 60_000, calmMs: 120_000 };
/**
 * A call that has spent this share of its time waiting is not sent. It fails while that can still be said for
 * certain: once the time is up, the dispatcher takes a write's outcome for unknown.
 */
const LONGEST_WAIT = 0.9;

/**
 * Keeps one server running and its tools current. While it is down, its tools stay listed and say so.
 * A caller gets the server's answer to its own call, or else our own words. All other details are the operator's.
 */
export class McpConnection {
  skills: SourcedSkill[] = [];
  /** What is odd in its latest list of tools. */
  faults: CatalogFault[] = [];
  readonly #writes = new Queue();
  readonly #listings = new Queue();
  readonly #backoff = new Backoff(RESTART);
  #listed?: unknown;
  #session?: McpSession;
  #ready?: Promise<McpSession>;
  /** The check on a server that has just let a call fail. */
  #probe?: Promise<void>;
  #isWriting = false;
  #restart?: NodeJS.Timeout;
  #isClosed = false;

  constructor(
    readonly config: McpServerConfig,
    private readonly events: { onChange(): void; onWarning(message: string): void },
  ) {}

  async start(): Promise<void> {
    if (this.config.fault) return;
    const isLate = await Promise.race([
      this.#connected()
        .catch(() => undefined)
        .then(() => false),
      sleep(WAIT_AT_START_MS, true, { ref: false }),
    ]);
    if (isLate)
      this.#warn(`has not answered yet. Its tools will be added when it does.${this.#session?.output ?? ''}`);
  }

  /** Writes go one at a time, because real servers lose updates otherwise. */
  call(call: Call): Promise<JsonObject> {
    return new Promise((resolve, reject) => {
      let [isSent, isLate] = [false, false];
      const tooLate = () => this.#notSent('is busy or still starting');
      const timer = setTimeout(
        () => {
          isLate = true;
          if (!isSent) reject(tooLate());
        },
        Math.min(LONGEST_WAIT * call.timeoutMs, LONGEST_TIMER_MS),
      );

      const send = async (mayRenew = true): Promise<JsonObject> => {
        await this.#probe;
        const session = await this.#connected().catch(() => Promise.reject(this.#notSent('is down')));
        if (isLate || call.signal.aborted) throw tooLate();
        isSent = true;
        try {
          return await this.#send(session, call);
        } catch (error) {
          if (!mayRenew || !needsNewSession(error)) throw this.#failure(session, call, error);
          isSent = false;
          this.#drop(session);
          return send(false);
        }
      };
      (call.isWrite ? this.#writes.run(send) : send())
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
  }

  /** A write that has been sent is left to finish. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#restart);
    if (this.#isWriting) await this.#writes.idle();
    await this.#session?.close();
  }

  async #send(session: McpSession, { name, args, isWrite, signal }: Call): Promise<JsonObject> {
    if (isWrite) this.#isWriting = true;
    try {
      return await session.callTool(name, args, signal);
    } finally {
      if (isWrite) this.#isWriting = false;
    }
  }

  #notSent(why: string): SkillError {
    return new SkillError(`The MCP server "${this.config.name}" ${why}, so nothing was done.`, {
      noEffect: true,
      hint: 'Try again later. If that fails, tell the user.',
    });
  }

  #failure(session: McpSession, { name, isWrite }: Call, error: unknown): SkillError {
    if (error instanceof ProtocolError) return new SkillError(error.message, { noEffect: didNotRun(error) });
    this.#warn(`failed a call to ${name} (${detailsOf(error)}).${session.output}`);
    const status = statusOf(error) ? ` (HTTP ${statusOf(error)})` : '';
    if (didNotRun(error)) return this.#notSent(`did not take the call${status}`);

    this.#probe ??= this.#checkOn(session).finally(() => {
      this.#probe = undefined;
    });
    const what = session.hasOverflowed ? 'sent a result over the maximum size' : `gave no answer${status}`;
    return new SkillError(`The MCP server "${this.config.name}" ${what}.`, {
      outcomeUnknown: isWrite,
      hint: 'If the result may be very large, ask for less.',
    });
  }

  #connected(): Promise<McpSession> {
    if (this.#isClosed) return Promise.reject(new Error('it has been closed'));
    this.#ready ??= this.#connect();
    return this.#ready;
  }

  async #connect(): Promise<McpSession> {
    const session: McpSession = new McpSession(this.config, {
      onToolsChanged: () => void this.#refresh(session),
      onWarning: (message) => this.#warn(message),
      onClose: () => this.#lost(session, 'stopped'),
    });
    this.#session = session;
    try {
      await session.connect();
      await this.#list(session);
      return session;
    } catch (error) {
      this.#lost(session, `failed to start (${detailsOf(error)})`);
      throw error;
    }
  }

  #list(session: McpSession): Promise<void> {
    return this.#listings.run(async () => {
      if (session !== this.#session || this.#isClosed) return;
      const [tools, { instructions }] = [await session.listTools(), session];
      if (isDeepStrictEqual(this.#listed, [tools, instructions])) return;
      this.#listed = [tools, instructions];
      const { name, source: place } = this.config;
      this.faults = [];
      this.skills = skillsOf(this, tools, instructions, (rule, remark) =>
        this.faults.push({ rule, place, message: `the MCP server "${name}" ${remark}` }),
      );
      this.events.onChange();
    });
  }

  async #refresh(session: McpSession): Promise<void> {
    await this.#list(session).catch((error: unknown) => {
      if (!needsNewSession(error)) this.#warn(`could not list its tools: ${detailsOf(error)}`);
      // A remote server may have restarted. A new session lists its tools, however long it takes to come back.
      if (this.config.url) this.#drop(session);
    });
  }

  async #checkOn(session: McpSession): Promise<void> {
    // Many servers answer nothing while they write. If that write fails too, it brings us back here.
    if (!this.#isWriting && !(await session.isAlive())) this.#lost(session, 'is not answering');
  }

  #lost(session: McpSession, what: string): void {
    if (session === this.#session) this.#warn(`${what}, and will be restarted.${session.output}`);
    this.#drop(session);
  }

  /** The next call starts a new session, unless the timer does so first. */
  #drop(session: McpSession): void {
    if (session !== this.#session || this.#isClosed) return;
    this.#session = undefined;
    this.#ready = undefined;
    void (this.config.url ? session.retire() : session.close());
    clearTimeout(this.#restart);
    this.#restart = setTimeout(() => this.#connected().catch(() => undefined), this.#backoff.next()).unref();
  }

  #warn(message: string): void {
    if (!this.#isClosed) this.events.onWarning(`The MCP server "${this.config.name}" ${message}`);
  }
}
