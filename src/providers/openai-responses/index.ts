import type { Provider } from '../provider.js';
import { client } from './client.js';
import { additionalTools, nativeSearch } from './loading.js';
import { messages } from './messages.js';
import { replies } from './replies.js';
import { requests } from './requests.js';

/** OpenAI's Responses. */
export const openaiResponses: Provider = {
  name: 'responses',
  requests,
  messages,
  replies,
  client,
  loadings: [additionalTools],
  nativeSearch,
};
