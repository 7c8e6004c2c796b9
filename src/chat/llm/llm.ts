import type { OpenAI } from 'openai';
import type { Skill } from '../../catalog/skill.js';
import { unlessAborted } from '../../common/abort.js';
import { isOutage, messageOf, SkillRouterError } from '../../common/errors.js';
import { exactFetch } from '../../common/exact-stream.js';
import type { JsonObject } from '../../common/json.js';
import type { Redactor } from '../../common/redact.js';
import type { Trace } from '../../trace/trace.js';
import { chatCompletions } from './chat-completions.js';
import type { Message, Protocol, Reply } from './protocol.js';
import { responses } from './responses.js';

export interface LlmOptions {
  baseURL?: string;
  apiKey?: string;
  model?: string;
  /** Left out: Chat Completions, until the server says that the model needs Responses. */
  api?: 'chat' | 'responses';
  /** Added to every request: `temperature`, `max_tokens` and the like. */
  parameters?: JsonObject;
  /** For one answer, with its retries. @default 120_000 */
  timeoutMs?: number;
}

export interface Prompt {
  messages: readonly Message[];
  tools?: readonly Skill[];
  onText?: (text: string) => void;
  trace?: Trace;
  step?: string;
}

export type Complete = (prompt: Prompt) => Promise<Reply>;

const NEEDS_RESPONSES = /^4\d\d .*(\/responses|responses api|reasoning_effort)/is;

async function send(
  client: OpenAI,
  { path, collect }: Protocol,
  body: JsonObject,
  signal: AbortSignal,
  onText: Prompt['onText'],
): Promise<JsonObject> {
  if (!onText) return client.post<JsonObject>(path, { body, signal });
  return collect(
    await client.post<AsyncIterable<JsonObject>>(path, {
      body: { ...body, stream: true },
      stream: true,
      signal,
    }),
    onText,
  );
}

export class Llm {
  #client?: OpenAI;
  #api: LlmOptions['api'];

  constructor(
    private readonly options: LlmOptions,
    private readonly redactor: Redactor,
    private readonly closing: AbortSignal,
  ) {
    this.#api = options.api;
  }

  checkConfigured(): void {
    const { model, apiKey, baseURL } = this.options;
    if (model && (apiKey || baseURL)) return;
    throw new SkillRouterError(
      'llm_not_configured',
      'This needs an LLM. Set OPENAI_MODEL and OPENAI_API_KEY, and OPENAI_BASE_URL for a server other than OpenAI.',
    );
  }

  readonly complete: Complete = async (prompt) => {
    this.checkConfigured();
    const { messages, tools = [], onText, trace, step = '' } = prompt;
    const { baseURL, apiKey, model, parameters, timeoutMs = 120_000 } = this.options;
    this.#client ??= new (await import('openai')).OpenAI({
      baseURL,
      apiKey: apiKey || 'none',
      fetch: exactFetch,
    });
    const [client, api] = [this.#client, this.#api];
    const protocol = api === 'responses' ? responses : chatCompletions;
    const request = { model, ...parameters, ...protocol.request(messages, tools) };
    const started = Date.now();

    // The client's own limit stops counting at the headers, and it waits out any Retry-After.
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(
      () => controller.abort(new Error(`no answer within ${timeoutMs} ms`)),
      timeoutMs,
    );
    const ask = () => unlessAborted(() => send(client, protocol, request, signal, onText), signal);
    try {
      const response = await unlessAborted(ask, this.closing);
      const reply = protocol.replyOf(response);
      trace?.({ type: 'llm', step, request, response, reply, durationMs: Date.now() - started });
      return reply;
    } catch (cause) {
      controller.abort();
      if (isOutage(cause)) throw cause;
      const error = this.redactor.text(messageOf(cause));
      trace?.({ type: 'llm', step, request, error, durationMs: Date.now() - started });
      if (api !== undefined || !NEEDS_RESPONSES.test(error))
        throw new SkillRouterError('llm_failed', `The LLM request failed: ${error}`);
      this.#api = 'responses';
      return this.complete(prompt);
    } finally {
      clearTimeout(timer);
    }
  };
}
