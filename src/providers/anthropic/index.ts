import type { Provider } from '../provider.js';
import { client } from './client.js';
import { nativeSearch, toolAddition, toolReference } from './loading.js';
import { messages } from './messages.js';
import { replies } from './replies.js';
import { requests } from './requests.js';
import { signedThinking } from './thinking.js';

/** Anthropic's Messages. */
export const anthropic: Provider = {
  name: 'anthropic',
  requests,
  messages,
  replies,
  client,
  loadings: [toolAddition, toolReference],
  nativeSearch,
  signedThinking,
};
