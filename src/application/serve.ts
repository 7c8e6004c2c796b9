import { randomUUID } from 'node:crypto';
import { TurnCalls } from '../chat/calls.js';
import { chat } from '../chat/chat.js';
import { type ChatEvent, type ChatRequest, type ChatResult, chatRequest } from '../chat/contract.js';
import type { ChatParts } from '../chat/parts.js';
import { chatByPlan } from '../chat/plan.js';
import type { WriteMemory } from '../chat/write-memory.js';
import { takeSignal, unlessAborted } from '../common/abort.js';
import type { Caller } from '../common/caller.js';
import { isOutage, messageOf, SkillRouterError, withProgress } from '../common/errors.js';
import { withoutBigInts } from '../common/exact-json.js';
import { checkNesting } from '../common/shape.js';
import type { CallResult } from '../dispatch/call-result.js';
import type { Checked, RawCall } from '../dispatch/check.js';
import { isComposite } from '../dispatch/composite.js';
import {
  CallFailure,
  type DispatchRequest,
  dispatchRequest,
  type RequestOptions,
} from '../dispatch/contract.js';
import { failed } from '../dispatch/envelope.js';
import type { CallPolicy, Scope } from '../dispatch/scope.js';
import type { Origin } from '../trace/contract.js';
import { checkedWorkflow } from '../workflow/compile.js';
import { type WorkflowRequest, type WorkflowResult, workflowRequest } from '../workflow/contract.js';
import { runWorkflow } from '../workflow/engine.js';
import type { Parts } from './parts.js';

/** An outside request, as it is recorded, and who made it. */
interface Incoming<Request> {
  kind: Origin['kind'];
  request: Request;
  caller: Caller;
  signal?: AbortSignal;
}

/** Closing waits for a request, whether or not its client is still there. */
function admit<Request extends RequestOptions, Result>(
  parts: Parts,
  incoming: Incoming<Request>,
  work: (incoming: Incoming<Request>) => Promise<Result>,
): Promise<Result> {
  parts.closing.throwIfAborted();
  checkNesting(incoming.request);
  const request = { ...withoutBigInts(incoming.request), ...(parts.options.dryRun && { dryRun: true }) };
  return unlessAborted(() => parts.inFlight.add(work({ ...incoming, request })), incoming.signal);
}

async function inScope<Result>(
  parts: Parts,
  { kind, request, caller, signal }: Incoming<RequestOptions>,
  work: (scope: Scope) => Promise<Result>,
  call?: Checked | CallFailure,
): Promise<Result> {
  const scope = { ...(await parts.requests.begin({ kind, request: { ...request } }, caller, call)), signal };
  try {
    return await work(scope);
  } catch (error) {
    scope.trace({ type: 'response', status: 'error', text: messageOf(error) });
    throw withProgress(error, { requestId: scope.requestId, sessionId: scope.sessionId });
  } finally {
    if (kind !== 'dispatch') await parts.traces.flush();
  }
}

/** A plain dispatch answers with a result even when it could not be begun. */
export async function serveDispatch(
  parts: Parts,
  given: DispatchRequest,
  caller: Caller,
  policy?: CallPolicy,
): Promise<CallResult> {
  const [plain, signal] = takeSignal(given);
  return admit(
    parts,
    { kind: 'dispatch', request: dispatchRequest.check(plain), caller, signal },
    async (incoming) => {
      const { request } = incoming;
      const call = { name: request.name, arguments: request.arguments };
      const checked = parts.dispatcher.check(call, { caller, timeZone: parts.requests.timeZoneOf(request) });
      const run = (scope: Scope) =>
        parts.dispatcher.call({ ...call, checked, step: '' }, { ...scope, ...policy });
      return inScope(parts, incoming, run, checked).catch((error: unknown) => {
        if (!(error instanceof SkillRouterError) || checked instanceof CallFailure) throw error;
        return notBegun(parts, request, checked, error);
      });
    },
  );
}

function notBegun(
  parts: Parts,
  request: RequestOptions,
  { skill, effect }: Checked,
  error: SkillRouterError,
): CallResult {
  const stopped = isComposite(skill) ? 'It stopped' : 'Nothing was done';
  const failure = isOutage(error)
    ? new CallFailure(
        'skill_execution_failed',
        `${stopped}, because it cannot be recorded now. ${error.message}`,
        'Try again later, with the same requestId.',
      )
    : new CallFailure('request_conflict', error.message, 'Use a new requestId for a new call.');
  parts.dispatcher.report(effect, failure.code);
  const { sessionId = error.sessionId ?? randomUUID(), requestId = error.requestId ?? randomUUID() } =
    request;
  return { skill: skill.name, operation: effect, ...failed(failure, parts.redactor), sessionId, requestId };
}

/** Runs the calls of one assistant message, as the built-in loop would. */
export async function serveCalls(
  parts: Parts,
  given: RequestOptions & { calls: RawCall[] },
  caller: Caller,
  memory: WriteMemory,
): Promise<CallResult[]> {
  const [request, signal] = takeSignal(given);
  return admit(parts, { kind: 'calls', request, caller, signal }, (incoming) =>
    inScope(parts, incoming, (scope) =>
      Array.fromAsync(new TurnCalls(parts.dispatcher, scope, memory).run(incoming.request.calls, '1')),
    ),
  );
}

export async function serveWorkflow(
  parts: Parts,
  name: string,
  given: WorkflowRequest,
  caller: Caller,
): Promise<WorkflowResult> {
  const [plain, signal] = takeSignal(given);
  const request = { ...workflowRequest.check(plain), name };
  checkedWorkflow(parts.dispatcher, request, { caller, timeZone: 'UTC' });
  return admit(parts, { kind: 'workflow', request, caller, signal }, (incoming) =>
    inScope(parts, incoming, async (scope) => {
      const { workflow, input } = checkedWorkflow(parts.dispatcher, incoming.request, scope);
      const result = await runWorkflow(workflow, input, { dispatcher: parts.dispatcher, scope, prefix: '' });
      scope.trace({ type: 'response', status: result.status, text: result.error?.message });
      return result;
    }),
  );
}

export function chatPartsOf({
  options,
  dispatcher,
  conversations,
  catalogs,
  llm,
  activity,
}: Parts): ChatParts {
  const { instructions, maxSteps } = options;
  const reporter: ChatParts['reporter'] = (trace) => activity.reporter('chat', trace);
  return { instructions, maxSteps, dispatcher, conversations, catalogs, llm, reporter };
}

export async function serveChat(
  parts: Parts,
  given: ChatRequest,
  caller: Caller,
  onEvent?: (event: ChatEvent) => void,
): Promise<ChatResult> {
  const [request, signal] = takeSignal(given);
  chatRequest.check(request);
  parts.llm.checkConfigured();
  return admit(parts, { kind: 'chat', request, caller, signal }, (incoming) =>
    inScope(parts, incoming, async (scope) => {
      const result = await (request.plan ? chatByPlan : chat)(
        chatPartsOf(parts),
        incoming.request,
        scope,
        onEvent,
      );
      const { finishReason } = result;
      const status = finishReason === 'stop' ? 'ok' : finishReason === 'approval' ? 'waiting' : finishReason;
      scope.trace({
        type: 'response',
        status: result.status === 'ok' ? status : (result.status ?? status),
        text: result.reply,
      });
      return result;
    }),
  );
}

/** Carries on a request that was stored while it waited for approval. */
export function resume(parts: Parts, { kind, request }: Origin, caller: Caller, signal?: AbortSignal) {
  if (kind === 'chat') return serveChat(parts, { ...chatRequest.check(request), signal }, caller);
  if (kind === 'dispatch') return serveDispatch(parts, { ...dispatchRequest.check(request), signal }, caller);
  const { name, ...rest } = request;
  return serveWorkflow(parts, String(name), { ...workflowRequest.check(rest), signal }, caller);
}
