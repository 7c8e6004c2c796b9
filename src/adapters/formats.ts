import { messageOf, SkillRouterError } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import { providerNamed } from '../providers/index.js';
import type { Provider, Reply } from '../providers/provider.js';
import type { ToolShapes } from '../providers/tool-definition.js';

/**
 * The protocols that a loop of your own may speak: OpenAI's Chat Completions and Responses, and Anthropic's.
 * @example
 * const format: MessageFormat = 'anthropic';
 */
export type MessageFormat = 'openai' | 'responses' | 'anthropic';

/**
 * In each protocol, what answers a call.
 * @example
 * const result: ResultMessages['openai'] = { role: 'tool', tool_call_id: 'call_1', content: 'Sent.' };
 */
export interface ResultMessages {
  openai: { role: 'tool'; tool_call_id: string; content: string };
  responses:
    | { type: 'function_call_output'; call_id: string; output: string }
    | {
        type: 'tool_search_output';
        call_id: string;
        execution: 'client';
        status: 'completed';
        tools: ToolShapes['responses'][];
      };
  anthropic: {
    role: 'user';
    content: {
      type: 'tool_result';
      tool_use_id: string;
      content: string | { type: 'tool_reference'; tool_name: string }[];
      is_error?: boolean;
    }[];
  };
}

export function providerFor(format: MessageFormat, { searchesNatively = false } = {}): Provider {
  const provider = providerNamed(format === 'openai' ? 'chat' : format);
  if (provider && (provider.nativeSearch || !searchesNatively)) return provider;
  const choices = searchesNatively ? '"responses" or "anthropic"' : '"openai", "responses" or "anthropic"';
  throw new SkillRouterError('invalid_config', `"format" must be ${choices}.`);
}

export function readReply({ replies }: Provider, reply: object): Reply {
  try {
    return replies.read(reply as JsonObject);
  } catch (error) {
    throw new SkillRouterError('invalid_request', `That is not a reply in this format: ${messageOf(error)}.`);
  }
}
