import { anthropic } from './anthropic.js';
import { chat } from './chat.js';
import { responses } from './responses.js';

export { callableAs, SEARCH, seeker } from './seeker.js';
export { sumUsage } from './usage.js';

/**
 * Stand-ins that refuse what the providers refuse. Each takes `(behave, options)`, where `behave` plays the model.
 * It gets `{ callable, lastUserText, calledSinceUser, round }`, and gives
 * `{ text?, calls?: [[name, args]], thinks?, finish?: 'length' | 'content_filter' }`.
 */
export const UPSTREAMS = { chat, responses, anthropic };
