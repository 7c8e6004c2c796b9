import { isObject } from '../../common/json.js';
import type { SignedThinking } from '../provider.js';
import { addBeta } from './features.js';
import { blocksOf, isThinking } from './messages.js';

export const signedThinking: SignedThinking = {
  isMismatch: (error) => /thinking/i.test(error) && /signature|prefix|bound to|conversation/i.test(error),

  allowMismatch(body, headers) {
    addBeta(headers, 'thinking-binding-controls-2026-08-01');
    const thinking = isObject(body.thinking) ? body.thinking : { type: 'adaptive' };
    return { ...body, thinking: { ...thinking, block_binding: { prefix_mismatch_behavior: 'drop_block' } } };
  },

  without: (messages) =>
    messages.map((message) => ({
      ...message,
      content: blocksOf(message).filter((block) => !isThinking(block)),
    })),
};
