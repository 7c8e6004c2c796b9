import type { ChatParts } from '../chat/chat.js';
import type { Reply } from '../chat/llm/protocol.js';
import type { Caller } from '../common/caller.js';
import { SkillRouterError } from '../common/errors.js';
import type { Redactor } from '../common/redact.js';
import type { RequestOptions } from '../dispatch/contract.js';
import type { Scope } from '../dispatch/scope.js';
import { type Difference, differences } from '../trace/compare.js';
import type { Origin, TraceEntry, TraceEvent } from '../trace/trace.js';

export interface ReplayResult {
  requestId: string;
  differences: Difference[];
}

interface Replayer {
  redactor: Redactor;
  timeZone: string;
  conversations: ChatParts['conversations'];
  run(
    origin: Origin,
    scope: Scope,
    chatParts: Pick<ChatParts, 'complete' | 'conversations'>,
  ): Promise<unknown>;
}

/** Runs a recorded request again, on today's skills. The LLM's replies and the writes' results are the recorded ones. */
export async function replay(
  events: TraceEvent[],
  caller: Caller,
  { redactor, timeZone, conversations, run }: Replayer,
): Promise<ReplayResult> {
  const origin = events.find((event) => event.type === 'request');
  if (!origin) throw new SkillRouterError('not_found', 'The start of that trace has expired.');
  const {
    sessionId = '',
    requestId = '',
    dryRun = false,
    session = {},
    ...request
  }: RequestOptions = origin.request;
  const replies = new Map(
    events.flatMap((event) =>
      event.type === 'llm' && event.reply ? [[event.step, event.reply as Reply]] : [],
    ),
  );
  const now: TraceEntry[] = [];
  const scope: Scope = {
    caller,
    sessionId,
    requestId,
    dryRun,
    session,
    timeZone: request.timeZone ?? timeZone,
    recorded: new Map(events.flatMap((event) => (event.type === 'call' ? [[event.step, event.data]] : []))),
    trace: (entry) => void now.push(JSON.parse(redactor.json(entry))),
    approver: { confirm: async (proposal) => proposal.arguments, withdraw: async () => undefined },
    remember: (_, work) => work(),
  };
  await run(origin, scope, {
    complete: async ({ step = '' }) =>
      replies.get(step) ?? { message: { role: 'assistant', content: '' }, isCutOff: false },
    conversations: {
      before: (key, count) => conversations.before({ ...key, createdAt: origin.at }, count),
      save: async () => undefined,
    },
  });
  return { requestId, differences: differences(events, now) };
}
