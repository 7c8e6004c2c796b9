import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { messageOf } from '../../common/errors.js';
import { isObject, type JsonObject, toArray } from '../../common/json.js';
import { packagePath, version } from '../../common/package.js';
import type { McpServerConfig } from './config.js';

const OUTPUT_KEPT = 1000;
const MAX_PAGES = 10_000;
const START_TIMEOUT_MS = 60_000;
/** The client's own check would fail a whole list for one odd tool. */
const UNCHECKED = {
  '~standard': {
    version: 1,
    vendor: 'skill-router',
    validate: (value: unknown) => ({ value }),
  },
} as const;

/** One connection to a server, from its start to its end. */
export class McpSession {
  readonly #client: Client;
  #output = '';

  constructor(
    private readonly config: McpServerConfig,
    events: { onToolsChanged(): void; onClose(): void },
  ) {
    // No roots are offered, because they would replace the folders that the server was configured with.
    this.#client = new Client(
      { name: 'skill-router', version },
      {
        listChanged: { tools: { autoRefresh: false, onChanged: events.onToolsChanged } },
        ...(config.url && config.type !== 'sse' && { versionNegotiation: { mode: 'auto' } }),
      },
    );
    this.#client.onerror = (error) => this.#note(`${messageOf(error)}\n`);
    this.#client.onclose = () => {
      events.onClose();
    };
  }

  /** The end of its error output, to follow a message. */
  get output(): string {
    return this.#output.trim() && ` Its last output: ${this.#output.trim()}`;
  }

  get instructions(): string | undefined {
    return this.#client.getInstructions();
  }

  connect(): Promise<void> {
    return this.#client.connect(this.#transport(), { timeout: START_TIMEOUT_MS });
  }

  request(
    method: string,
    params: JsonObject,
    options: { signal?: AbortSignal; timeout: number },
  ): Promise<JsonObject> {
    return this.#client.request({ method, params }, UNCHECKED, options) as Promise<JsonObject>;
  }

  async listTools(): Promise<JsonObject[]> {
    const pages: JsonObject[][] = [];
    let cursor: unknown;
    while (this.#client.getServerCapabilities()?.tools && pages.length < MAX_PAGES) {
      const page = await this.request('tools/list', { cursor }, { timeout: START_TIMEOUT_MS });
      pages.push(toArray(page.tools).filter(isObject));
      if (typeof page.nextCursor !== 'string' || page.nextCursor === cursor) break;
      cursor = page.nextCursor;
    }
    return pages.flat();
  }

  close(): Promise<void> {
    return this.#client.close().catch(() => undefined);
  }

  #transport() {
    const { type, url, headers, command = '', args = [], env, cwd } = this.config;
    if (url)
      return new (type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), {
        requestInit: { headers },
      });
    const guarded = [packagePath('dist/guardian.js'), command, ...args];
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: guarded,
      env,
      cwd,
      stderr: 'pipe',
    });
    transport.stderr?.on('data', (data) => this.#note(String(data)));
    return transport;
  }

  #note(text: string): void {
    this.#output = (this.#output + text).slice(-OUTPUT_KEPT);
  }
}
