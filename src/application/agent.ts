import { type ChatParts, chat, type StoredTurn } from '../agent/chat.js';
import { type ChatEvent, type ChatRequest, type ChatResult, chatRequest } from '../agent/contract.js';
import type { Llm } from '../agent/llm/llm.js';
import { chatByPlan } from '../agent/plan.js';
import type { Skill } from '../catalog/skill.js';
import type { ToolFormat } from '../catalog/tool-definition.js';
import type { Caller } from '../common/caller.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import type { Log } from '../common/log.js';
import type { Redactor } from '../common/redact.js';
import { objectSchema, Shape } from '../common/shape.js';
import {
  type CallResult,
  type DispatchRequest,
  dispatchRequest,
  type RequestOptions,
} from '../dispatch/contract.js';
import type { Dispatcher } from '../dispatch/dispatcher.js';
import type { Decision, Requests } from '../dispatch/requests.js';
import type { Scope } from '../dispatch/scope.js';
import { type Settlement, settle } from '../dispatch/settle.js';
import type { Feedback, Teacher } from '../quality/teacher.js';
import type { RouteRequest, RouteResult } from '../routing/contract.js';
import type { IndexReport } from '../routing/indexer.js';
import type { Router } from '../routing/router.js';
import type { ConversationStore } from '../store/conversations.js';
import type { Lesson } from '../store/feedback.js';
import type { TraceStore } from '../store/traces.js';
import type { Origin, TraceEvent } from '../trace/trace.js';
import { checkedWorkflow } from '../workflow/compile.js';
import {
  runWorkflow,
  type WorkflowRequest,
  type WorkflowResult,
  workflowRequest,
} from '../workflow/engine.js';
import type { Access } from './access.js';
import type { AgentOptions } from './options.js';
import { type ReplayResult, replay } from './replay.js';

export interface Parts {
  options: AgentOptions & { timeZone: string };
  router: Router;
  access: Access;
  dispatcher: Dispatcher;
  requests: Requests;
  llm: Llm;
  teacher: Teacher;
  traces: TraceStore;
  conversations: ConversationStore<StoredTurn>;
  redactor: Redactor;
  log: Log;
  reload(): Promise<IndexReport>;
  close(): Promise<void>;
}

export const decisionRequest = new Shape<{ approve: boolean }>(
  'The request',
  objectSchema({ approve: { type: 'boolean' } }, ['approve']),
);

type Result = CallResult | ChatResult | WorkflowResult;

/** The whole application. Each method takes and returns what its HTTP route does, for `caller` or else `local`. */
export class Agent {
  readonly router: Router;
  readonly local: Caller;

  constructor(readonly parts: Parts) {
    this.router = parts.router;
    this.local = { name: 'local', permissions: parts.options.permissions };
  }

  route<F extends ToolFormat = 'openai'>(
    request: RouteRequest<F>,
    caller = this.local,
  ): Promise<RouteResult<F>> {
    return this.parts.access.route(request, caller);
  }

  skills(caller = this.local): Skill[] {
    return this.parts.access.skills(caller);
  }

  async dispatch(request: DispatchRequest, caller = this.local): Promise<CallResult> {
    return this.#serve('dispatch', dispatchRequest.check(request), caller);
  }

  /** With `onEvent`, the LLM's text is streamed to it, and each call's result. */
  async chat(
    request: ChatRequest,
    caller = this.local,
    onEvent?: (event: ChatEvent) => void,
  ): Promise<ChatResult> {
    chatRequest.check(request);
    this.parts.llm.checkConfigured();
    return this.#serve('chat', request, caller, { onEvent });
  }

  async runWorkflow(
    name: string,
    request: WorkflowRequest = {},
    caller = this.local,
  ): Promise<WorkflowResult> {
    const named = { ...workflowRequest.check(request), name };
    checkedWorkflow(this.parts.dispatcher, named, { caller, timeZone: 'UTC' });
    return this.#serve('workflow', named, caller);
  }

  /** Says which way a write went, so that its request can carry on. */
  settle(settlement: Settlement, caller = this.local): Promise<Settlement> {
    return settle(this.parts.dispatcher.writes, settlement, caller);
  }

  /** The LLM's answer to one prompt, with no tools. */
  async ask(content: string): Promise<string> {
    return (await this.parts.llm.complete({ messages: [{ role: 'user', content }] })).message.content ?? '';
  }

  approvals(caller = this.local) {
    return this.parts.requests.waiting(caller);
  }

  /** Answers a waiting call, and carries its request on. */
  async decide(approvalId: string, request: { approve: boolean }, caller = this.local): Promise<Result> {
    const decision = await this.parts.requests.decide(
      approvalId,
      decisionRequest.check(request).approve,
      caller,
    );
    return this.#serve(decision.origin.kind, decision.origin.request, caller, { decision });
  }

  traces(caller = this.local) {
    return this.parts.traces.recent(caller.name, 50);
  }

  async trace(requestId: string, caller = this.local): Promise<{ requestId: string; events: TraceEvent[] }> {
    const events = await this.parts.traces.read<TraceEvent>(caller.name, requestId);
    if (events.length === 0)
      throw new SkillRouterError('not_found', `There is no trace of "${requestId}". It may have expired.`);
    return { requestId, events };
  }

  async replay(requestId: string, caller = this.local): Promise<ReplayResult> {
    const { redactor, conversations, options } = this.parts;
    const run = (origin: Origin, scope: Scope, chatParts: Partial<ChatParts>) =>
      this.#run(origin, scope, chatParts);
    return replay((await this.trace(requestId, caller)).events, caller, {
      redactor,
      conversations,
      timeZone: options.timeZone,
      run,
    });
  }

  /** Adds an example to a skill, at once and for good. */
  teach(feedback: Feedback, caller = this.local): Promise<Lesson> {
    return this.parts.teacher.teach(feedback, caller);
  }

  lessons(): Promise<Lesson[]> {
    return this.parts.teacher.store.list();
  }

  forget(id: string): Promise<Lesson> {
    return this.parts.teacher.forget(id);
  }

  /** Reads the skills again. A failure leaves the old ones in place. */
  reload(): Promise<IndexReport> {
    return this.parts.reload();
  }

  close(): Promise<void> {
    return this.parts.close();
  }

  async #serve<R extends Result>(
    kind: Origin['kind'],
    given: RequestOptions,
    caller: Caller,
    { decision, onEvent }: { decision?: Decision; onEvent?: (event: ChatEvent) => void } = {},
  ): Promise<R> {
    const { requests, options, traces } = this.parts;
    const request = { ...given, ...(options.dryRun && { dryRun: true }) };
    const scope = await requests.begin(kind, request, caller, decision);
    try {
      const result = await this.#run({ kind, request }, scope, {}, onEvent);
      if (kind !== 'dispatch')
        scope.trace({
          type: 'response',
          status: result.status ?? (result.approvalId ? 'waiting' : 'ok'),
          text: 'reply' in result ? result.reply : result.error?.message,
        });
      return result as R;
    } catch (error) {
      scope.trace({ type: 'response', status: 'error', text: messageOf(error) });
      throw error;
    } finally {
      if (kind !== 'dispatch') await traces.flush();
    }
  }

  #run(
    { kind, request }: Origin,
    scope: Scope,
    chatParts: Partial<ChatParts>,
    onEvent?: (event: ChatEvent) => void,
  ): Promise<Result> {
    const { dispatcher, access, llm, conversations, options } = this.parts;
    if (kind === 'dispatch')
      return dispatcher.call({ name: String(request.name), arguments: request.arguments, step: '' }, scope);
    if (kind === 'workflow') {
      const { workflow, input } = checkedWorkflow(dispatcher, request, scope);
      return runWorkflow(workflow, input, { dispatcher, scope, prefix: '' });
    }
    const parts = {
      ...options,
      dispatcher,
      conversations,
      complete: llm.complete,
      select: access.select.bind(access),
      ...chatParts,
    };
    const given = chatRequest.check(request);
    return given.plan ? chatByPlan(parts, given, scope, onEvent) : chat(parts, given.message, scope, onEvent);
  }
}
