import { setTimeout as sleep } from 'node:timers/promises';
import { ProtocolError } from '@modelcontextprotocol/client';
import { messageOf } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { Queue } from '../../common/queue.js';
import type { SourcedSkill } from '../definition.js';
import { SkillError } from '../skill-error.js';
import type { McpServerConfig } from './config.js';
import { McpSession } from './session.js';
import { skillsOf } from './tool-skill.js';

/** A server that takes longer joins the catalog when it is ready. */
const WAIT_AT_START_MS = 10_000;
const RESTART_MS = { first: 500, longest: 60_000 };
const PING_TIMEOUT_MS = 3000;
const NO_LIMIT_MS = 2 ** 31 - 1;

/** Keeps one server running and its tools current. While it is down, its tools stay listed and say so. */
export class McpConnection {
  skills: SourcedSkill[] = [];
  readonly #writes = new Queue();
  readonly #listings = new Queue();
  #session?: McpSession;
  #ready?: Promise<McpSession>;
  /** The check on a server that has just let a call fail. */
  #probe?: Promise<void>;
  #restart?: NodeJS.Timeout;
  #delay = RESTART_MS.first;
  #startedAt = 0;
  #isClosed = false;

  constructor(
    readonly config: McpServerConfig,
    private readonly events: { onChange(): void; onWarning(message: string): void },
  ) {}

  async start(): Promise<void> {
    if (this.config.fault) return this.#warn(`was not started: ${this.config.fault}.`);
    const isLate = await Promise.race([
      this.#connected()
        .catch(() => undefined)
        .then(() => false),
      sleep(WAIT_AT_START_MS, true, { ref: false }),
    ]);
    if (isLate)
      this.#warn(`has not answered yet. Its tools will be added when it does.${this.#session?.output}`);
  }

  /** Writes go one at a time, because real servers lose updates otherwise. */
  call(
    name: string,
    args: JsonObject,
    { isWrite, signal }: { isWrite: boolean; signal: AbortSignal },
  ): Promise<JsonObject> {
    const send = async () => {
      await this.#probe;
      const session = await this.#connected().catch((error: unknown) => {
        throw new SkillError(`The MCP server "${this.config.name}" is down: ${messageOf(error)}`, {
          noEffect: true,
        });
      });
      signal.throwIfAborted();
      return session
        .request('tools/call', { name, arguments: args }, { signal, timeout: NO_LIMIT_MS })
        .catch((error: unknown) => {
          if (error instanceof ProtocolError) throw new SkillError(error.message);
          this.#probe = this.#checkOn(session);
          const message = `The MCP server "${this.config.name}" gave no answer (${messageOf(error)}).${session.output.slice(-300)}`;
          throw new SkillError(message, {
            outcomeUnknown: isWrite,
            hint: 'If the result may be very large, ask for less.',
          });
        });
    };
    return isWrite ? this.#writes.run(send) : send();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#restart);
    await this.#session?.close();
  }

  #connected(): Promise<McpSession> {
    if (this.#isClosed) return Promise.reject(new Error('it has been closed'));
    this.#ready ??= this.#connect();
    return this.#ready;
  }

  async #connect(): Promise<McpSession> {
    const session: McpSession = new McpSession(this.config, {
      onToolsChanged: () =>
        void this.#list(session).catch((error: unknown) =>
          this.#warn(`could not list its tools: ${messageOf(error)}`),
        ),
      onClose: () => this.#lost(session, 'stopped'),
    });
    this.#session = session;
    this.#startedAt = Date.now();
    try {
      await session.connect();
      await this.#list(session);
      return session;
    } catch (error) {
      this.#lost(session, `failed to start (${messageOf(error)})`);
      throw error;
    }
  }

  #list(session: McpSession): Promise<void> {
    return this.#listings.run(async () => {
      this.skills = skillsOf(this, await session.listTools(), session.instructions, (fault) =>
        this.#warn(fault),
      );
      this.events.onChange();
    });
  }

  /** An error in reply shows that it is alive as well as an answer does. */
  async #checkOn(session: McpSession): Promise<void> {
    await session.request('ping', {}, { timeout: PING_TIMEOUT_MS }).catch((error: unknown) => {
      if (!(error instanceof ProtocolError)) this.#lost(session, 'is not answering');
    });
  }

  #lost(session: McpSession, what: string): void {
    if (session !== this.#session || this.#isClosed) return;
    this.#session = undefined;
    this.#ready = undefined;
    void session.close();
    this.#warn(`${what}, and will be restarted.${session.output}`);
    if (Date.now() - this.#startedAt > 2 * RESTART_MS.longest) this.#delay = RESTART_MS.first;
    clearTimeout(this.#restart);
    this.#restart = setTimeout(() => this.#connected().catch(() => undefined), this.#delay).unref();
    this.#delay = Math.min(2 * this.#delay, RESTART_MS.longest);
  }

  #warn(message: string): void {
    if (!this.#isClosed) this.events.onWarning(`The MCP server "${this.config.name}" ${message}`);
  }
}
