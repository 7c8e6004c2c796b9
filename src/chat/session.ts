import { withProgress } from '../common/errors.js';
import type { CallResult } from '../dispatch/call-result.js';
import type { Scope } from '../dispatch/scope.js';
import type { Message } from '../providers/message.js';
import type { ConversationStore } from '../store/conversations.js';
import type { ChatRequest } from './contract.js';

export interface StoredTurn {
  /** It stopped short, after a write. A retry may yet finish it. */
  isUnfinished?: true;
  messages: Message[];
  offered: string[];
}

export type Conversations = Pick<ConversationStore<StoredTurn>, 'before' | 'save'>;

const REMEMBERED_TURNS = 40;
const REMEMBERED_CHARACTERS = 100_000;

/** The calls that reached a write, whatever came of it. One that waits has done nothing yet. */
const writesAmong = (calls: readonly CallResult[]) =>
  calls.filter(({ operation, approvalId, dryRun }) => operation === 'write' && !approvalId && !dryRun);

/** Providers refuse a history with a call that has no result, and some refuse one that does not end with the assistant. */
function closed(messages: Message[]): Message[] {
  const last = messages.findLastIndex(({ role }) => role === 'assistant');
  const unanswered = messages[last]?.tool_calls?.slice(messages.length - last - 1) ?? [];
  return [
    ...messages,
    ...unanswered.map(
      ({ id }): Message => ({ role: 'tool', tool_call_id: id, content: 'No result was recorded.' }),
    ),
    ...(messages.at(-1)?.role === 'assistant' && unanswered.length === 0
      ? []
      : [{ role: 'assistant' as const, content: 'I was interrupted here, before I could answer.' }]),
  ];
}

/** The session's earlier messages and tools, and ways to add this turn to them. */
export async function openSession(conversations: Conversations, { history }: ChatRequest, scope: Scope) {
  const { caller, sessionId, requestId } = scope;
  const key = {
    caller: caller.name,
    sessionId,
    requestId,
    createdAt: await scope.remember('started', async () => Date.now()),
  };
  const turns = await conversations.before(key, REMEMBERED_TURNS);
  let room = REMEMBERED_CHARACTERS;
  const tooOld = turns.findLastIndex((turn) => {
    room -= JSON.stringify(turn.messages).length;
    return room < 0;
  });
  const save = async (turn: StoredTurn) => void (scope.dryRun || (await conversations.save(key, turn)));
  /** So that the next message's model knows of the writes, and does not make them again. */
  const saveUnfinished = async (turn: StoredTurn, calls: readonly CallResult[]) => {
    if (writesAmong(calls).length > 0)
      await save({ ...turn, isUnfinished: true, messages: closed(turn.messages) });
  };
  return {
    earlier:
      (history as Message[] | undefined) ?? turns.slice(tooOld + 1).flatMap(({ messages }) => messages),
    offered: turns.at(-1)?.offered ?? [],
    save,
    saveUnfinished,
    /** Remembers how far a turn got, and throws its error with that added. */
    async fail(error: unknown, turn: StoredTurn, calls: CallResult[]): Promise<never> {
      await saveUnfinished(turn, calls).catch(() => undefined);
      const names = writesAmong(calls).map(({ skill }) => skill);
      const advice = ` It had called ${names.join(', ')}. Retry with the requestId "${requestId}", so that no write is repeated.`;
      throw withProgress(error, { calls }, names.length > 0 ? advice : '');
    },
  };
}
