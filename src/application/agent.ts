import type { Skill } from '../catalog/skill.js';
import type { ChatEvent, ChatRequest, ChatResult } from '../chat/contract.js';
import type { Caller } from '../common/caller.js';
import type { CallResult, Waiting } from '../dispatch/call-result.js';
import type { DispatchRequest, Proposal, Settlement } from '../dispatch/contract.js';
import type { ToolFormat } from '../providers/tool-definition.js';
import type { Finding, Lesson, Misroute } from '../quality/contract.js';
import type { RouteRequest, RouteResult } from '../routing/contract.js';
import type { IndexReport, Router } from '../routing/router.js';
import type { ReplayResult, TraceEvent } from '../trace/contract.js';
import type { WorkflowRequest, WorkflowResult } from '../workflow/contract.js';

/**
 * The whole application. Each method takes and returns what its HTTP route does, for `caller` or else `local`.
 * @example
 * const agent: Agent = await createAgent();
 * const { reply } = await agent.chat({ message: 'What is on my list?' });
 * await agent.close();
 */
export interface Agent {
  /** Its router, which knows no callers. */
  readonly router: Router;
  /** The caller that a request is made for when it names none. */
  readonly local: Caller;

  route<F extends ToolFormat = 'openai'>(request: RouteRequest<F>, caller?: Caller): Promise<RouteResult<F>>;
  /** The skills that the caller may run. */
  skills(caller?: Caller): Skill[];
  /** Runs one skill. Its failure is a result, and is not thrown. */
  dispatch(request: DispatchRequest, caller?: Caller): Promise<CallResult>;
  /** With `onEvent`, the LLM's text is streamed to it, and each call's result. */
  chat(request: ChatRequest, caller?: Caller, onEvent?: (event: ChatEvent) => void): Promise<ChatResult>;
  runWorkflow(name: string, request?: WorkflowRequest, caller?: Caller): Promise<WorkflowResult>;
  /** Says which way a write went, so that its request can carry on. */
  settle(settlement: Settlement, caller?: Caller): Promise<Settlement>;

  /** The calls that wait for a person. */
  approvals(caller?: Caller): Promise<(Waiting & Proposal)[]>;
  /** Answers a waiting call, and carries its request on. */
  decide(
    approvalId: string,
    request: { approve: boolean; signal?: AbortSignal },
    caller?: Caller,
  ): Promise<CallResult | ChatResult | WorkflowResult>;

  /** The latest 50 requests. */
  traces(caller?: Caller): Promise<{ requestId: string; at: number; opening: string }[]>;
  trace(requestId: string, caller?: Caller): Promise<{ requestId: string; events: TraceEvent[] }>;
  /** Runs a recorded request again on today's skills, with no LLM and no writes. */
  replay(requestId: string, caller?: Caller): Promise<ReplayResult>;

  /** Adds an example to a skill, at once and for good. */
  teach(lesson: Pick<Lesson, 'query' | 'skill'>, caller?: Caller): Promise<Lesson>;
  lessons(): Promise<Lesson[]>;
  forget(id: string): Promise<Lesson>;
  /** Requests that needed the fallback or a correction, as cases for `eval`. */
  misroutes(): Promise<Misroute[]>;
  /** What makes the skills hard to route to. */
  lint(): Promise<Finding[]>;

  /** Reads the skills again. A failure leaves the old ones in place. */
  reload(): Promise<IndexReport>;
  /** Waits for the calls and workflows under way. A chat stops when it next needs the LLM or a person. */
  close(): Promise<void>;
}
