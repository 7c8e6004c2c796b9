import { isObject, type JsonObject } from '../../common/json.js';
import type { Reply, ReplyFormat } from '../provider.js';
import { type Usage, usageOf } from '../usage.js';
import { blocksOf, isCall, isSearch, messages } from './messages.js';
import { stopWithoutCalls, streamFilter, streamReader } from './streams.js';

const FINISHES: Record<string, Reply['finish']> = {
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'content_filter',
  pause_turn: 'pause',
  compaction: 'pause',
};

/** Anthropic's `input_tokens` leaves out what was read from the cache, or written to it. */
function readUsage(usage: JsonObject): Usage {
  const [plain, written, read] = ['', 'cache_creation_', 'cache_read_'].map(
    (kind) => Number(usage[`${kind}input_tokens`]) || 0,
  );
  return usageOf(plain + written + read, read, usage.output_tokens);
}

export const replies: ReplyFormat = {
  read(response) {
    const { stop_reason, usage, container } = response;
    if (response.content === undefined) throw new Error('the answer holds no content');
    // The API writes empty text blocks, and refuses them.
    const content = blocksOf(response).filter(({ type, text }) => type !== 'text' || String(text).trim());
    const message = { role: 'assistant', content };
    return {
      messages: [message],
      calls: messages.callsIn(message),
      finish: stop_reason ? (FINISHES[String(stop_reason)] ?? 'stop') : undefined,
      usage: isObject(usage) ? readUsage(usage) : undefined,
      carried: isObject(container) ? { container: container.id } : undefined,
    };
  },

  hideSearches(response) {
    if (!blocksOf(response).some(isSearch)) return response;
    const content = blocksOf(response).filter((block) => !isSearch(block));
    return { ...(content.some(isCall) ? response : stopWithoutCalls(response)), content };
  },

  streamReader,
  streamFilter,
};
