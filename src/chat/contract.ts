import type { JsonObject } from '../common/json.js';
import { objectSchema, Shape } from '../common/shape.js';
import type { CallResult, Waiting } from '../dispatch/call-result.js';
import { type RequestOptions, requestFields } from '../dispatch/contract.js';
import type { Usage } from '../providers/usage.js';
import { historyField, requestText } from '../routing/contract.js';
import type { WorkflowResult } from '../workflow/contract.js';
import type { Workflow } from '../workflow/format.js';

/**
 * The LLM that `chat` talks to. `baseURL`, `apiKey` and `model` default to `OPENAI_*` or `ANTHROPIC_*` variables.
 * @example
 * const llm: LlmOptions = { api: 'anthropic', model: 'claude-sonnet-5', parameters: { max_tokens: 2000 } };
 */
export interface LlmOptions {
  baseURL?: string;
  apiKey?: string;
  model?: string;
  /** Left out: Chat Completions, until the server says that the model needs Responses. */
  api?: 'chat' | 'responses' | 'anthropic';
  /** Added to every request: `temperature`, `max_tokens` and the like. */
  parameters?: JsonObject;
  /** Sent with every request, such as `anthropic-beta`. */
  headers?: Record<string, string>;
  /** For one answer, with its retries. @default 120_000 */
  timeoutMs?: number;
}

/**
 * What `agent.chat` takes.
 * @example
 * const request: ChatRequest = { message: 'Add milk to my list.', sessionId: 'kitchen' };
 */
export interface ChatRequest extends RequestOptions {
  message: string;
  /** Earlier messages in Chat Completions shape, in place of the session's stored ones. */
  history?: readonly object[];
  /** Over HTTP: answer with server-sent events. */
  stream?: boolean;
  /** Have the model write all the steps first, for the workflow engine to run. `show` only returns them. */
  plan?: boolean | 'show';
}

/**
 * What `agent.chat` gives.
 * @example
 * const { reply, finishReason, usage }: ChatResult = await agent.chat({ message: 'Hello.' });
 */
export interface ChatResult extends Partial<Waiting> {
  reply: string;
  /**
   * Only `stop` is a finished answer. The LLM may have hit its token limit (`length`) or a `content_filter`, or used up
   * `max_steps`. A call may wait for `approval`. A plan may be invalid or fail: that is `error`.
   */
  finishReason: 'stop' | 'length' | 'content_filter' | 'max_steps' | 'approval' | 'error';
  calls: CallResult[];
  /** Of all the turn's requests to the LLM. What its server does not report counts as 0. */
  usage: Usage;
  plan?: Workflow;
  /** How the plan's run ended. */
  status?: WorkflowResult['status'];
  sessionId: string;
  requestId: string;
}

/**
 * A piece of the LLM's text, or a call's result, as a chat goes on.
 * @example
 * const show = (event: ChatEvent) => console.log(event.type === 'text' ? event.text : event.result.summary);
 */
export type ChatEvent = { type: 'text'; text: string } | { type: 'call'; result: CallResult };

export const chatRequest = new Shape<ChatRequest>(
  'The request',
  objectSchema(
    {
      message: requestText,
      history: historyField,
      stream: { type: 'boolean' },
      plan: { enum: [true, false, 'show'] },
      ...requestFields,
    },
    ['message'],
  ),
);
