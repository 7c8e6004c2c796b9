import { TurnCalls } from '../chat/calls.js';
import { chat } from '../chat/chat.js';
import { chatRequest } from '../chat/contract.js';
import type { Answer } from '../chat/llm.js';
import type { ChatParts } from '../chat/parts.js';
import { chatByPlan } from '../chat/plan.js';
import type { Caller } from '../common/caller.js';
import { SkillRouterError } from '../common/errors.js';
import type { RawCall } from '../dispatch/check.js';
import type { RequestOptions } from '../dispatch/contract.js';
import type { Scope } from '../dispatch/scope.js';
import { differences } from '../trace/compare.js';
import type { Origin, ReplayResult, TraceEntry, TraceEvent } from '../trace/contract.js';
import { checkedWorkflow } from '../workflow/compile.js';
import { runWorkflow } from '../workflow/engine.js';
import type { Parts } from './parts.js';
import { chatPartsOf } from './serve.js';

/** A chat that takes the LLM's answers from a trace, and leaves nothing behind. */
function recordedChat(parts: Parts, events: TraceEvent[], startedAt: number): ChatParts {
  const answers = new Map(
    events.flatMap((event) =>
      event.type === 'llm' && event.reply ? [[event.step, event.reply as Answer]] : [],
    ),
  );
  return {
    ...chatPartsOf(parts),
    llm: {
      freedom: parts.llm.freedom,
      complete: async ({ step = '' }) => answers.get(step) ?? { message: { role: 'assistant', content: '' } },
    },
    reporter: (trace) => trace,
    conversations: {
      before: (key, count) => parts.conversations.before({ ...key, createdAt: startedAt }, count),
      save: async () => undefined,
    },
  };
}

async function runAgain({ kind, request }: Origin, scope: Scope, chatParts: ChatParts): Promise<unknown> {
  const { dispatcher } = chatParts;
  if (kind === 'chat')
    return (request.plan ? chatByPlan : chat)(chatParts, chatRequest.check(request), scope);
  if (kind === 'dispatch')
    return dispatcher.call({ name: String(request.name), arguments: request.arguments, step: '' }, scope);
  if (kind === 'calls')
    return Array.fromAsync(new TurnCalls(dispatcher, scope).run(request.calls as RawCall[], '1'));
  if (kind !== 'workflow')
    throw new SkillRouterError(
      'invalid_request',
      'That request was only routed here, so it cannot be run again.',
    );
  const { workflow, input } = checkedWorkflow(dispatcher, request, scope);
  return runWorkflow(workflow, input, { dispatcher, scope, prefix: '' });
}

/** Runs a recorded request again, on today's skills. The LLM's replies and the writes' results are the recorded ones. */
export async function replay(parts: Parts, events: TraceEvent[], caller: Caller): Promise<ReplayResult> {
  const origin = events.find((event) => event.type === 'request');
  if (!origin) throw new SkillRouterError('not_found', 'The start of that trace has expired.');
  const {
    sessionId = '',
    requestId = '',
    dryRun = false,
    session = {},
    timeZone,
  }: RequestOptions = origin.request;
  const now: TraceEntry[] = [];
  const scope: Scope = {
    caller,
    sessionId,
    requestId,
    dryRun,
    session,
    timeZone: timeZone ?? parts.options.timeZone,
    recorded: new Map(events.flatMap((event) => (event.type === 'call' ? [[event.step, event.data]] : []))),
    trace: (entry) => void now.push(JSON.parse(parts.redactor.json(entry))),
    approver: { confirm: async (proposal) => proposal.arguments, withdraw: async () => undefined },
    remember: (_, work) => work(),
  };
  await runAgain(origin, scope, recordedChat(parts, events, origin.at));
  return { requestId, differences: differences(events, now) };
}
