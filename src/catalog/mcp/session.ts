import { setTimeout as sleep } from 'node:timers/promises';
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SseError,
  type Transport,
} from '@modelcontextprotocol/client';
import type { JsonObject } from '../../common/json.js';
import { version } from '../../common/package.js';
import { LONGEST_TIMER_MS } from '../../common/timers.js';
import { Backoff } from './backoff.js';
import type { McpServerConfig } from './config.js';
import { detailsOf } from './failure.js';
import { asSent, makeLenient } from './lenient.js';
import { mayNeedAnotherWay, type Way, waysTo } from './ways.js';

const OUTPUT_KEPT = 1000;
const MAX_PAGES = 10_000;
const START_TIMEOUT_MS = 60_000;
const CHECK_TIMEOUT_MS = 3000;
const AFTER_A_GAP = { firstMs: 250, longestMs: 30_000, calmMs: 10_000 };

interface SessionEvents {
  /** They have changed, or may have while no stream was open. */
  onToolsChanged(): void;
  onWarning(message: string): void;
  onClose(): void;
}

/** One connection to a server, from its start to its end. */
export class McpSession {
  /** It ended because a message was longer than the SDK reads. */
  hasOverflowed = false;
  readonly #calls = new Set<Promise<unknown>>();
  readonly #closed = new AbortController();
  readonly #backoff = new Backoff(AFTER_A_GAP);
  readonly #timeout: number;
  #catchingUp?: Promise<void>;
  #client?: Client;
  #transport?: Transport;
  #output = '';

  constructor(
    private readonly config: McpServerConfig,
    private readonly events: SessionEvents,
  ) {
    this.#timeout = Math.min(config.startTimeoutMs ?? START_TIMEOUT_MS, LONGEST_TIMER_MS / 2);
  }

  /** The end of its error output, to follow a warning. It may hold any caller's arguments. */
  get output(): string {
    return this.#output.trim() && ` Its last output: ${this.#output.trim()}`;
  }

  get instructions(): string | undefined {
    return this.#client?.getInstructions();
  }

  get #connected(): Client {
    if (!this.#client || this.#closed.signal.aborted)
      throw new SdkError(SdkErrorCode.NotConnected, 'it is not connected');
    return this.#client;
  }

  async connect(): Promise<void> {
    const errors: unknown[] = [];
    const ways = waysTo(this.config, {
      onOutput: (text) => this.#note(text),
      onGap: () => this.#catchUp(),
    });
    for (const way of ways) {
      try {
        return await this.#connectBy(way);
      } catch (error) {
        errors.push(error);
        await this.#transport?.close().catch(() => undefined);
        if (this.#closed.signal.aborted || !mayNeedAnotherWay(this.config, error)) break;
      }
    }
    throw new Error([...new Set(errors.map(detailsOf))].join('; '));
  }

  async listTools(): Promise<JsonObject[]> {
    const client = this.#connected;
    if (!client.getServerCapabilities()?.tools) return [];
    const { tools } = await client.listTools(undefined, { timeout: this.#timeout, cacheMode: 'refresh' });
    return tools.map(asSent);
  }

  async callTool(name: string, args: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const call = this.#connected.callTool({ name, arguments: args }, { signal, timeout: LONGEST_TIMER_MS });
    this.#calls.add(call);
    return asSent(await call.finally(() => this.#calls.delete(call)));
  }

  /** An error in reply shows that it is alive as well as an answer does. */
  async isAlive(): Promise<boolean> {
    try {
      const [client, options] = [this.#connected, { timeout: CHECK_TIMEOUT_MS }];
      // 2026-07-28 has no ping.
      await (client.getProtocolEra() === 'modern' ? client.discover(options) : client.ping(options));
      return true;
    } catch (error) {
      return error instanceof ProtocolError;
    }
  }

  /** Closes once the calls under way have ended, so that each learns its own fate. */
  async retire(): Promise<void> {
    await Promise.allSettled(this.#calls);
    await this.close();
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#transport?.close().catch(() => undefined);
  }

  async #connectBy({ mode, open }: Way): Promise<void> {
    const { onToolsChanged, onWarning, onClose } = this.events;
    // No roots are offered, because they would replace the folders that the server was configured with.
    const client = new Client(
      { name: 'skill-router', version },
      {
        versionNegotiation: { mode },
        listChanged: { tools: { autoRefresh: false, onChanged: onToolsChanged } },
        listMaxPages: MAX_PAGES,
        logger: { warn: (message: unknown) => onWarning(`has a fault: ${message}`) },
      },
    );
    client.onerror = (error) => {
      this.#note(`${detailsOf(error)}\n`);
      this.hasOverflowed ||= error.message.startsWith('ReadBuffer exceeded');
      // On the older SSE transport, the stream is the session.
      if (error instanceof SseError && client === this.#client) void this.close();
    };
    const transport = open();
    this.#transport = transport;
    await this.#started(client.connect(transport, { timeout: this.#timeout }));
    makeLenient(transport);
    this.#client = client;
    client.onclose = () => {
      this.#closed.abort();
      onClose();
    };
    if (client.getProtocolEra() === 'modern' && client.getServerCapabilities()?.tools?.listChanged)
      this.#keepListening(client).catch(() => undefined);
  }

  /** The SDK's time-out, which is for each request, does not cover the wait for an SSE server's first event. */
  #started(connecting: Promise<void>): Promise<void> {
    const late = this.#pause(2 * this.#timeout);
    return Promise.race([
      connecting,
      late.then(() => Promise.reject(new Error('it did not answer in time'))),
    ]);
  }

  /** On 2026-07-28, changes come on a stream that the SDK opens only once. */
  async #keepListening(client: Client): Promise<never> {
    let subscription = client.autoOpenedSubscription;
    for (;;) {
      await subscription?.closed;
      await this.#pause(this.#backoff.next());
      subscription = await client.listen({ toolsListChanged: true }).catch(() => undefined);
      this.events.onToolsChanged();
    }
  }

  /** Not at once, because some servers close each stream as soon as it is open. */
  #catchUp(): void {
    this.#catchingUp ??= this.#pause(this.#backoff.next()).then(
      () => {
        this.#catchingUp = undefined;
        this.events.onToolsChanged();
      },
      () => undefined,
    );
  }

  /** Rejects when the session closes. */
  #pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.#closed.signal, ref: false });
  }

  #note(text: string): void {
    const all = this.#output + text;
    // The line that is cut goes whole, because half a secret would not be recognised and masked.
    this.#output = all.length > OUTPUT_KEPT ? all.slice(-OUTPUT_KEPT).replace(/^(.*\n(?=.)|\S*)/, '') : all;
  }
}
