import type { JsonObject } from '../common/json.js';
import { objectSchema, Shape } from '../common/shape.js';
import type { CallError, CallResult, Waiting } from '../dispatch/call-result.js';
import { type RequestOptions, requestFields } from '../dispatch/contract.js';

/**
 * What `agent.runWorkflow` takes.
 * @example
 * const request: WorkflowRequest = { input: { region: 'North' }, dryRun: true };
 */
export interface WorkflowRequest extends RequestOptions {
  input?: JsonObject;
}

export const workflowRequest = new Shape<WorkflowRequest>(
  'The request',
  objectSchema({ input: { type: 'object' }, ...requestFields }),
);

/**
 * What `agent.runWorkflow` gives.
 * @example
 * const { status, steps }: WorkflowResult = await agent.runWorkflow('weekly_sales_report');
 */
export interface WorkflowResult extends Partial<Waiting> {
  status: 'ok' | 'error' | 'waiting' | 'outcome_unknown';
  /** Those that were reached, in the order of the file. */
  steps: (CallResult & { id: string })[];
  result?: unknown;
  /** Why it stopped. */
  error?: CallError;
  dryRun?: true;
  sessionId: string;
  requestId: string;
}
