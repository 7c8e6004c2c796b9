import { toolDefinition } from '../../catalog/tool-definition.js';
import { isObject, type JsonObject, toArray } from '../../common/json.js';
import { MessageBuilder } from './chat-deltas.js';
import { type Protocol, type Reply, toolCallsOf } from './protocol.js';

export const firstChoice = (completion: JsonObject) => toArray(completion.choices).find(isObject);

export function replyOfCompletion(completion: JsonObject): Reply {
  const choice = firstChoice(completion);
  if (!isObject(choice?.message)) throw new Error('the answer holds no message');
  const { tool_calls, content, ...rest } = choice.message;
  const text = Array.isArray(content)
    ? content.map((part) => part?.text ?? '').join('')
    : (content ?? rest.refusal);
  return {
    message: {
      ...rest,
      role: 'assistant',
      content: typeof text === 'string' ? text : null,
      ...toolCallsOf(toArray(tool_calls).filter(isObject)),
    },
    isCutOff: choice.finish_reason === 'length',
  };
}

export const chatCompletions: Protocol = {
  path: '/chat/completions',
  request: (messages, tools) => ({
    messages: messages.map(({ response_items, ...message }) => message),
    ...(tools.length > 0 && { tools: tools.map((skill) => toolDefinition(skill, 'openai')) }),
  }),

  async collect(chunks, onText) {
    const builder = new MessageBuilder();
    let [finish, usage]: unknown[] = [];
    for await (const chunk of chunks) {
      const { delta, finish_reason } = firstChoice(chunk) ?? {};
      if (isObject(delta)) builder.add(delta);
      if (isObject(delta) && typeof delta.content === 'string' && delta.content) onText(delta.content);
      finish = finish_reason ?? finish;
      usage = chunk.usage ?? usage;
    }
    if (!finish) throw new Error('the stream ended before the answer did');
    return { choices: [{ message: builder.message, finish_reason: finish }], usage };
  },

  replyOf: replyOfCompletion,
};
