import { randomUUID } from 'node:crypto';
import type { ChatCompletionMessageParam, ChatCompletionTool } from 'openai/resources';
import { FALLBACK_NAME } from '../catalog/skill.js';
import { toolDefinition } from '../catalog/tool-definition.js';
import type { Caller } from '../common/caller.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { objectSchema, Shape } from '../common/shape.js';
import { type CallResult, forModel, requestFields } from '../dispatch/contract.js';
import type { Dispatcher } from '../dispatch/dispatcher.js';
import { requestText } from '../routing/contract.js';
import type { FallbackResult } from '../routing/fallback.js';
import type { Router } from '../routing/router.js';
import { selectTools } from '../routing/select-tools.js';

export interface LlmOptions {
  baseURL?: string;
  apiKey?: string;
  model?: string;
}

export interface ChatRequest {
  message: string;
  sessionId?: string;
  requestId?: string;
}

export interface ChatResult {
  reply: string;
  calls: CallResult[];
  sessionId: string;
  requestId: string;
}

export const chatRequest = new Shape<ChatRequest>(
  'The request',
  objectSchema({ message: requestText, ...requestFields }, ['message']),
);

const MAX_STEPS = 8;

export async function chat(
  { router, dispatcher, llm }: { router: Router; dispatcher: Dispatcher; llm: LlmOptions },
  { message, sessionId = randomUUID(), requestId = randomUUID() }: ChatRequest,
  caller: Caller,
): Promise<ChatResult> {
  const messages: ChatCompletionMessageParam[] = [{ role: 'user', content: message }];
  const calls: CallResult[] = [];
  const include: string[] = [];
  let offered: string[] = [];

  for (let step = 0; step < MAX_STEPS; step++) {
    const { skills } = await selectTools(router, { messages, offered, include });
    offered = skills.map(({ name }) => name);
    const tools = skills.map((skill) => toolDefinition(skill, 'openai'));
    const reply = await complete(llm, { messages, tools });
    if (!reply.tool_calls?.length) return { reply: reply.content ?? '', calls, sessionId, requestId };

    messages.push(reply);
    for (const call of reply.tool_calls.filter((made) => made.type === 'function')) {
      const result = await dispatcher.dispatch({ ...call.function, sessionId, requestId }, caller);
      calls.push(result);
      messages.push({ role: 'tool', tool_call_id: call.id, content: forModel(result) });
      if (result.skill === FALLBACK_NAME && result.debug) {
        include.push(...(result.debug.data as FallbackResult).found.map(({ name }) => name));
      }
    }
  }
  return { reply: `Stopped after ${MAX_STEPS} steps without an answer.`, calls, sessionId, requestId };
}

async function complete(
  llm: LlmOptions,
  request: { messages: ChatCompletionMessageParam[]; tools?: ChatCompletionTool[] },
) {
  const { baseURL, apiKey, model } = llm;
  if (!model || !(apiKey || baseURL)) {
    throw new SkillRouterError(
      'llm_not_configured',
      'Chat needs an LLM. Set OPENAI_MODEL and OPENAI_API_KEY, and OPENAI_BASE_URL for a server other than OpenAI.',
    );
  }
  const client = new (await import('openai')).OpenAI({ baseURL, apiKey: apiKey || 'none' });
  const { choices } = await client.chat.completions.create({ model, ...request }).catch((error: unknown) => {
    throw new SkillRouterError('llm_failed', `The LLM request failed: ${messageOf(error)}`);
  });
  return choices[0].message;
}

export async function ask(llm: LlmOptions, prompt: string): Promise<string> {
  return (await complete(llm, { messages: [{ role: 'user', content: prompt }] })).content ?? '';
}
