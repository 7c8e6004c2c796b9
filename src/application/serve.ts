import { randomUUID } from 'node:crypto';
import { TurnCalls } from '../chat/calls.js';
import { type ChatParts, chat } from '../chat/chat.js';
import { type ChatEvent, chatRequest } from '../chat/contract.js';
import { chatByPlan } from '../chat/plan.js';
import type { WriteMemory } from '../chat/write-memory.js';
import type { Caller } from '../common/caller.js';
import { isOutage, messageOf, SkillRouterError, withProgress } from '../common/errors.js';
import { withoutBigInts } from '../common/exact-json.js';
import { checkNesting } from '../common/shape.js';
import type { Checked, RawCall } from '../dispatch/check.js';
import { isComposite } from '../dispatch/composite.js';
import { CallFailure, type CallResult, type RequestOptions } from '../dispatch/contract.js';
import { failed } from '../dispatch/envelope.js';
import type { CallPolicy, Scope } from '../dispatch/scope.js';
import type { Misroute } from '../store/misroutes.js';
import type { Origin } from '../trace/trace.js';
import { checkedWorkflow } from '../workflow/compile.js';
import { runWorkflow } from '../workflow/engine.js';
import type { Parts } from './parts.js';

/** What only some kinds of request have. */
export interface Extras {
  /** The call of a plain dispatch. */
  checked?: Checked | CallFailure;
  policy?: CallPolicy;
  memory?: WriteMemory;
  onEvent?: (event: ChatEvent) => void;
  chatParts?: Partial<ChatParts>;
}

const callOf = ({ name, arguments: args }: Origin['request']) => ({ name: String(name), arguments: args });

/** Runs an outside request. Closing waits for it, whether or not its client is still there. */
export async function serve(parts: Parts, { kind, request: given }: Origin, caller: Caller, extras: Extras) {
  parts.closing.throwIfAborted();
  checkNesting(given);
  const origin = {
    kind,
    request: { ...withoutBigInts(given), ...(parts.options.dryRun && { dryRun: true }) },
  };
  return parts.inFlight.add(
    (kind === 'dispatch' ? dispatch : traced)(parts, origin, caller, extras) as Promise<unknown>,
  );
}

/** A plain dispatch answers with a result even when it could not be begun. */
async function dispatch(parts: Parts, origin: Origin, caller: Caller, extras: Extras) {
  const options: RequestOptions = origin.request;
  const timeZone = parts.requests.timeZoneOf(options);
  const checked = parts.dispatcher.check(callOf(origin.request), { caller, timeZone });
  return traced(parts, origin, caller, { ...extras, checked }).catch((error: unknown): CallResult => {
    if (!(error instanceof SkillRouterError) || checked instanceof CallFailure) throw error;
    const stopped = isComposite(checked.skill) ? 'It stopped' : 'Nothing was done';
    const failure = isOutage(error)
      ? new CallFailure(
          'skill_execution_failed',
          `${stopped}, because it cannot be recorded now. ${error.message}`,
          'Try again later, with the same requestId.',
        )
      : new CallFailure('request_conflict', error.message, 'Use a new requestId for a new call.');
    parts.dispatcher.report(checked.effect, failure.code);
    const { sessionId = error.sessionId ?? randomUUID(), requestId = error.requestId ?? randomUUID() } =
      options;
    return {
      skill: checked.skill.name,
      operation: checked.effect,
      ...failed(failure, parts.redactor),
      sessionId,
      requestId,
    };
  });
}

async function traced(parts: Parts, origin: Origin, caller: Caller, extras: Extras) {
  const scope = { ...(await parts.requests.begin(origin, caller, extras.checked)), ...extras.policy };
  try {
    const result = await run(parts, origin, scope, extras);
    if ('reply' in result)
      scope.trace({
        type: 'response',
        status: result.status ?? (result.approvalId ? 'waiting' : 'ok'),
        text: result.reply,
      });
    if ('steps' in result)
      scope.trace({ type: 'response', status: result.status, text: result.error?.message });
    return result;
  } catch (error) {
    scope.trace({ type: 'response', status: 'error', text: messageOf(error) });
    throw withProgress(error, { requestId: scope.requestId, sessionId: scope.sessionId });
  } finally {
    if (origin.kind !== 'dispatch') await parts.traces.flush();
  }
}

export async function run(
  parts: Parts,
  { kind, request }: Origin,
  scope: Scope,
  { checked, memory, onEvent, chatParts }: Extras,
) {
  const { dispatcher, access, llm, conversations, options } = parts;
  if (kind === 'dispatch') return dispatcher.call({ ...callOf(request), checked, step: '' }, scope);
  if (kind === 'calls') {
    const results: CallResult[] = [];
    for await (const result of new TurnCalls(dispatcher, scope, memory).run(request.calls as RawCall[], '1'))
      results.push(result);
    return results;
  }
  if (kind === 'workflow') {
    const { workflow, input } = checkedWorkflow(dispatcher, request, scope);
    return runWorkflow(workflow, input, { dispatcher, scope, prefix: '' });
  }
  const forChat = {
    ...options,
    dispatcher,
    conversations,
    complete: llm.complete,
    select: access.select.bind(access),
    onMisroute: (misroute: Misroute) =>
      parts.misroutes.add(JSON.parse(parts.redactor.json(misroute))).catch(() => undefined),
    ...chatParts,
  };
  const given = chatRequest.check(request);
  return given.plan ? chatByPlan(forChat, given, scope, onEvent) : chat(forChat, given, scope, onEvent);
}
