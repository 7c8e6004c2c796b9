import type { Skill } from '../catalog/skill.js';
import { stopIfAborted, unlessAborted } from '../common/abort.js';
import { isOutage, messageOf, SkillRouterError } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import type { Redactor } from '../common/redact.js';
import type { Freedom } from '../conversation/tool-session.js';
import { afterRefusal, type Delivery, loadingFor, writeRequest } from '../providers/delivery.js';
import { PROVIDERS } from '../providers/index.js';
import type { Message } from '../providers/message.js';
import type { Post, Provider, Reply } from '../providers/provider.js';
import type { Usage } from '../providers/usage.js';
import type { Trace } from '../trace/trace.js';
import type { LlmOptions } from './contract.js';
import { draftOf } from './draft.js';
import { llmSettings } from './llm-settings.js';

export interface Prompt {
  messages: readonly Message[];
  tools?: readonly Skill[];
  /** All that may be offered later. */
  catalog?: readonly Skill[];
  onText?: (text: string) => void;
  trace?: Trace;
  step?: string;
  signal?: AbortSignal;
}

export interface Answer {
  message: Message;
  /** Left out, it is `stop`. */
  finish?: Reply['finish'];
  usage?: Usage;
}

/** A protocol, and how tools have been found to get through to the model on it. */
interface Channel {
  provider: Provider;
  delivery: Delivery;
  post?: Promise<Post>;
}

/** The model that `/chat` talks to. */
export class Llm {
  readonly #options: LlmOptions;
  #channel: Channel;
  #mayChangeProtocol: boolean;

  constructor(
    options: LlmOptions | undefined,
    private readonly redactor: Redactor,
    private readonly closing: AbortSignal,
  ) {
    const { provider, settings } = llmSettings(options);
    this.#options = settings;
    this.#channel = this.#channelTo(provider);
    this.#mayChangeProtocol = settings.api === undefined;
  }

  /** How a conversation's tools can change without losing the provider's cache or its signed thinking. */
  get freedom(): Freedom {
    const { loading } = this.#channel.delivery;
    if (!loading) return 'replace';
    return loading.canAdd(this.#parameters, [{ role: 'user' }]) ? 'append' : 'search only';
  }

  checkConfigured(): void {
    const { model, apiKey, baseURL } = this.#options;
    if (model && (apiKey || baseURL)) return;
    throw new SkillRouterError(
      'llm_not_configured',
      'This needs an LLM. Set OPENAI_MODEL and OPENAI_API_KEY, and OPENAI_BASE_URL for a server other than OpenAI. ' +
        'For Anthropic, set ANTHROPIC_MODEL and ANTHROPIC_API_KEY.',
    );
  }

  async complete(prompt: Prompt): Promise<Answer> {
    this.checkConfigured();
    const mayChangeProtocol = this.#mayChangeProtocol;
    const failure = (cause: string) => new SkillRouterError('llm_failed', `The LLM request failed: ${cause}`);
    const first = await this.#ask(this.#channel, prompt);
    if (!('error' in first)) return first;
    const other = mayChangeProtocol && PROVIDERS.find(({ client }) => client.isDemandedBy?.(first.error));
    if (!other) throw failure(first.error);

    const channel = this.#channelTo(other);
    const second = await this.#ask(channel, prompt);
    if ('error' in second)
      throw failure(`${first.error} Then, with the api "${other.name}": ${second.error}`);
    [this.#channel, this.#mayChangeProtocol] = [channel, false];
    return second;
  }

  get #parameters(): JsonObject {
    return { model: this.#options.model, ...this.#options.parameters };
  }

  #channelTo(provider: Provider): Channel {
    return { provider, delivery: { loading: loadingFor(provider, this.#parameters) } };
  }

  async #ask(channel: Channel, prompt: Prompt): Promise<Answer | { error: string }> {
    const { provider } = channel;
    const { tools = [], trace, step = '' } = prompt;
    const draft = draftOf(provider, this.#parameters, prompt);
    // Deferred tools would swamp a trace.
    const traced = draftOf(provider, this.#parameters, { ...prompt, catalog: [] });
    let delivery: Delivery | undefined = tools.length > 0 ? channel.delivery : {};
    let error = '';
    while (delivery) {
      const headers = new Headers(this.#options.headers);
      const body = writeRequest(provider, delivery.loading?.defers ? draft : traced, delivery, headers);
      const request = writeRequest(provider, traced, delivery, new Headers());
      const started = Date.now();
      try {
        const response = await this.#post(channel, body, headers, prompt);
        const reply = provider.replies.read(response, body);
        const answer = {
          message: provider.client.toMessage(reply),
          finish: reply.finish,
          usage: reply.usage,
        };
        trace?.({ type: 'llm', step, request, response, reply: answer, durationMs: Date.now() - started });
        if (tools.length > 0) channel.delivery = delivery;
        return answer;
      } catch (cause) {
        stopIfAborted(prompt.signal);
        if (isOutage(cause)) throw cause;
        error = this.redactor.text(messageOf(cause));
        trace?.({ type: 'llm', step, request, error, durationMs: Date.now() - started });
        delivery = afterRefusal(provider, draft, delivery, {
          status: (cause as { status?: number }).status,
          message: error,
        });
      }
    }
    return { error };
  }

  async #post(channel: Channel, body: JsonObject, headers: Headers, { onText, signal: given }: Prompt) {
    const { provider } = channel;
    const { timeoutMs = 120_000 } = this.#options;
    channel.post ??= provider.client.connect(this.#options);
    const post = await channel.post;

    // The clients' own limits stop counting at the headers, and they wait out any Retry-After.
    const controller = new AbortController();
    const timer = setTimeout(
      () => controller.abort(new Error(`no answer within ${timeoutMs} ms`)),
      timeoutMs,
    );
    const signal = AbortSignal.any([controller.signal, ...(given ? [given] : [])]);
    const send = async (): Promise<JsonObject> => {
      const answer = await post(onText ? { ...body, stream: true } : body, { headers, signal });
      if (!(Symbol.asyncIterator in Object(answer))) return answer as JsonObject;
      const reader = provider.replies.streamReader();
      for await (const event of answer as AsyncIterable<JsonObject>) {
        const text = reader.add(event);
        if (text) onText?.(text);
      }
      if (!reader.isComplete) throw new Error('the stream ended before the answer did');
      return reader.response();
    };
    try {
      return await unlessAborted(() => unlessAborted(send, signal), this.closing);
    } finally {
      clearTimeout(timer);
      controller.abort();
    }
  }
}
