import { objectSchema, Shape } from '../common/shape.js';
import { type CallResult, type RequestOptions, requestFields, type Waiting } from '../dispatch/contract.js';
import { requestText } from '../routing/contract.js';

export interface ChatRequest extends RequestOptions {
  message: string;
  /** Over HTTP: answer with server-sent events. */
  stream?: boolean;
}

export interface ChatResult extends Partial<Waiting> {
  reply: string;
  calls: CallResult[];
  sessionId: string;
  requestId: string;
}

export type ChatEvent = { type: 'text'; text: string } | { type: 'call'; result: CallResult };

export const chatRequest = new Shape<ChatRequest>(
  'The request',
  objectSchema({ message: requestText, stream: { type: 'boolean' }, ...requestFields }, ['message']),
);
