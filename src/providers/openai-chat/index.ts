import type { Provider } from '../provider.js';
import { client } from './client.js';
import { messages } from './messages.js';
import { replies } from './replies.js';
import { requests } from './requests.js';

/** OpenAI's Chat Completions, which has no way to add a tool but a longer list. */
export const openaiChat: Provider = { name: 'chat', requests, messages, replies, client, loadings: [] };
