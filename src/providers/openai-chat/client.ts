import { messageOf } from '../../common/errors.js';
import type { Message } from '../message.js';
import { connectToOpenAi } from '../openai.js';
import type { ClientFormat } from '../provider.js';

export const client: ClientFormat = {
  variablePrefix: 'OPENAI',

  async connect(connection) {
    const post = await connectToOpenAi('/chat/completions', connection);
    // A stream reports its usage only if asked, and some servers refuse the question.
    let mayAsk = true;
    return async (body, options) => {
      if (!body.stream || !mayAsk) return post(body, options);
      return post({ stream_options: { include_usage: true }, ...body }, options).catch((error: unknown) => {
        if (!/stream_options|include_usage/.test(messageOf(error))) throw error;
        mayAsk = false;
        return post(body, options);
      });
    };
  },

  newRequest: (parameters, system) => ({
    ...parameters,
    messages: system ? [{ role: 'system', content: system }] : [],
  }),
  fromMessage: ({ added, ...message }) => [
    Object.fromEntries(Object.entries(message).filter(([field]) => !field.endsWith('_items'))),
  ],
  toMessage: ({ messages: [message] }) => message as Message,
};
