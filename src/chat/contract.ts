import { objectSchema, Shape } from '../common/shape.js';
import { type CallResult, type RequestOptions, requestFields, type Waiting } from '../dispatch/contract.js';
import { historyField, requestText } from '../routing/contract.js';
import type { WorkflowResult } from '../workflow/contract.js';
import type { Workflow } from '../workflow/format.js';

export interface ChatRequest extends RequestOptions {
  message: string;
  /** Earlier messages in Chat Completions shape, in place of the session's stored ones. */
  history?: readonly object[];
  /** Over HTTP: answer with server-sent events. */
  stream?: boolean;
  /** Have the model write all the steps first, for the workflow engine to run. `show` only returns them. */
  plan?: boolean | 'show';
}

export interface ChatResult extends Partial<Waiting> {
  reply: string;
  calls: CallResult[];
  plan?: Workflow;
  /** How the plan's run ended. */
  status?: WorkflowResult['status'];
  sessionId: string;
  requestId: string;
}

export type ChatEvent = { type: 'text'; text: string } | { type: 'call'; result: CallResult };

export const chatRequest = new Shape<ChatRequest>(
  'The request',
  objectSchema(
    {
      message: requestText,
      history: historyField,
      stream: { type: 'boolean' },
      plan: { enum: [true, false, 'show'] },
      ...requestFields,
    },
    ['message'],
  ),
);
