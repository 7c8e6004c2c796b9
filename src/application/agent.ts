import type { Skill } from '../catalog/skill.js';
import type { ToolFormat } from '../catalog/tool-definition.js';
import type { ChatParts } from '../chat/chat.js';
import { type ChatEvent, type ChatRequest, type ChatResult, chatRequest } from '../chat/contract.js';
import type { WriteMemory } from '../chat/write-memory.js';
import type { Caller } from '../common/caller.js';
import { SkillRouterError } from '../common/errors.js';
import { memoByObject } from '../common/memo.js';
import type { RawCall } from '../dispatch/check.js';
import {
  type CallResult,
  type DispatchRequest,
  decisionRequest,
  dispatchRequest,
  type RequestOptions,
} from '../dispatch/contract.js';
import type { CallPolicy, Scope } from '../dispatch/scope.js';
import { type Settlement, settle } from '../dispatch/settle.js';
import type { Case } from '../quality/cases.js';
import type { Finding } from '../quality/lint/lint.js';
import type { NewLesson } from '../quality/teacher.js';
import type { RouteRequest, RouteResult } from '../routing/contract.js';
import type { IndexReport } from '../routing/indexer.js';
import type { Router } from '../routing/router.js';
import type { Snapshot } from '../routing/snapshot.js';
import type { Lesson } from '../store/lessons.js';
import type { Origin, TraceEvent } from '../trace/trace.js';
import { checkedWorkflow } from '../workflow/compile.js';
import { type WorkflowRequest, type WorkflowResult, workflowRequest } from '../workflow/contract.js';
import type { Parts } from './parts.js';
import { type ReplayResult, replay } from './replay.js';
import { type Extras, run, serve } from './serve.js';

/** The whole application. Each method takes and returns what its HTTP route does, for `caller` or else `local`. */
export class Agent {
  readonly router: Router;
  readonly local: Caller;
  readonly #lint = memoByObject(async (_: Snapshot) =>
    (await import('../quality/lint/lint.js')).lint(this.router),
  );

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

  async dispatch(request: DispatchRequest, caller = this.local, policy?: CallPolicy): Promise<CallResult> {
    return this.#serve('dispatch', dispatchRequest.check(request), caller, { policy });
  }

  /** Runs the calls of one assistant message, as the built-in loop would. */
  dispatchAll(
    request: RequestOptions & { calls: RawCall[] },
    caller = this.local,
    memory?: WriteMemory,
  ): Promise<CallResult[]> {
    return this.#serve('calls', request, caller, { memory });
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
    return this.parts.approvals.waiting(caller);
  }

  /** Answers a waiting call, and carries its request on. */
  async decide(
    approvalId: string,
    request: { approve: boolean },
    caller = this.local,
  ): Promise<CallResult | ChatResult | WorkflowResult> {
    const { approve } = decisionRequest.check(request);
    const origin = await this.parts.approvals.decide(approvalId, approve, caller);
    return this.#serve(origin.kind, origin.request, caller);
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
    const again = (origin: Origin, scope: Scope, chatParts: Partial<ChatParts>) =>
      run(this.parts, origin, scope, { chatParts });
    return replay((await this.trace(requestId, caller)).events, caller, {
      redactor,
      conversations,
      timeZone: options.timeZone,
      run: again,
    });
  }

  /** Adds an example to a skill, at once and for good. */
  teach(lesson: NewLesson, caller = this.local): Promise<Lesson> {
    return this.parts.teacher.teach(lesson, caller);
  }

  lessons(): Promise<Lesson[]> {
    return this.parts.teacher.store.list();
  }

  forget(id: string): Promise<Lesson> {
    return this.parts.teacher.forget(id);
  }

  /** Requests that needed the fallback or a correction, as cases for `eval`. */
  async misroutes(): Promise<(Case & { source: 'fallback' | 'teach' })[]> {
    const found = (await this.parts.misroutes.list()).map((misroute) => ({
      ...misroute,
      source: 'fallback' as const,
    }));
    const taught = (await this.lessons()).map(({ id, query, skill }) => ({
      id,
      query,
      skill,
      source: 'teach' as const,
    }));
    return [...found, ...taught]
      .filter(({ skill }) => this.router.catalog.find(skill))
      .map(({ skill, ...rest }) => ({ ...rest, expected: [skill] }));
  }

  lint(): Promise<Finding[]> {
    return this.#lint(this.router.indexer.snapshot);
  }

  /** Reads the skills again. A failure leaves the old ones in place. */
  reload(): Promise<IndexReport> {
    return this.parts.reload();
  }

  /** Waits for the calls and workflows under way. A chat stops when it next needs the LLM or a person. */
  close(): Promise<void> {
    return this.parts.close();
  }

  #serve<R>(kind: Origin['kind'], request: RequestOptions, caller: Caller, extras: Extras = {}): Promise<R> {
    return serve(this.parts, { kind, request: { ...request } }, caller, extras) as Promise<R>;
  }
}
