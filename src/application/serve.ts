import { type ModelCall, TurnCalls, type WriteMemory } from '../agent/calls.js';
import { type ChatParts, chat } from '../agent/chat.js';
import { type ChatEvent, chatRequest } from '../agent/contract.js';
import { chatByPlan } from '../agent/plan.js';
import type { Caller } from '../common/caller.js';
import { messageOf } from '../common/errors.js';
import { checkNesting } from '../common/shape.js';
import type { Decision } from '../dispatch/requests.js';
import type { Scope, Terms } from '../dispatch/scope.js';
import type { Misroute } from '../store/misroutes.js';
import type { Origin } from '../trace/trace.js';
import { checkedWorkflow } from '../workflow/compile.js';
import { runWorkflow } from '../workflow/engine.js';
import type { Parts } from './parts.js';

/** What only some kinds of request have. */
export interface Extras {
  decision?: Decision;
  terms?: Terms;
  memory?: WriteMemory;
  onEvent?: (event: ChatEvent) => void;
  chatParts?: Partial<ChatParts>;
}

/** Runs an outside request under its trace. */
export async function serve(parts: Parts, { kind, request: given }: Origin, caller: Caller, extras: Extras) {
  checkNesting(given);
  const request = { ...given, ...(parts.options.dryRun && { dryRun: true }) };
  const scope = { ...(await parts.requests.begin(kind, request, caller, extras.decision)), ...extras.terms };
  try {
    const result = await run(parts, { kind, request }, scope, extras);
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
    throw error;
  } finally {
    if (kind !== 'dispatch') await parts.traces.flush();
  }
}

export function run(
  parts: Parts,
  { kind, request }: Origin,
  scope: Scope,
  { memory, onEvent, chatParts }: Extras,
) {
  const { dispatcher, access, llm, conversations, options } = parts;
  if (kind === 'dispatch')
    return dispatcher.call({ name: String(request.name), arguments: request.arguments, step: '' }, scope);
  if (kind === 'calls')
    return new TurnCalls(dispatcher, scope, memory).run(request.calls as ModelCall[], '1');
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
