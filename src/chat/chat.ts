import { FALLBACK_NAME, READER_NAME, type Skill } from '../catalog/skill.js';
import { type CallResult, forModel, waitingOf } from '../dispatch/contract.js';
import type { Dispatcher } from '../dispatch/dispatcher.js';
import type { Scope } from '../dispatch/scope.js';
import type { FallbackResult } from '../routing/fallback.js';
import { readTurns } from '../routing/messages.js';
import type { Selected, Selection } from '../routing/select-tools.js';
import type { Misroute } from '../store/misroutes.js';
import { callsOf, replayable, TurnCalls } from './calls.js';
import type { ChatEvent, ChatRequest, ChatResult } from './contract.js';
import type { Complete } from './llm/llm.js';
import type { Message } from './llm/protocol.js';
import { type Conversations, openSession, type StoredTurn } from './session.js';

export interface ChatOptions {
  /** The system prompt. The date is added to it when a tool takes one. */
  instructions?: string;
  /** How many times the LLM may be asked for one message. @default 8 */
  maxSteps?: number;
}

export interface ChatParts extends ChatOptions {
  select(selection: Selection, scope: Scope): Promise<Selected>;
  dispatcher: Dispatcher;
  complete: Complete;
  /** Told of each skill that ran only because the fallback found it. It must not reject. */
  onMisroute(misroute: Misroute): Promise<void>;
  conversations: Conversations;
}

const MENTIONS_A_DATE = /(?<![a-z])date|Date|deadline|日期/;

function foundBy(results: readonly CallResult[]): string[] {
  return results.flatMap(({ skill, debug }) =>
    skill === FALLBACK_NAME && debug ? (debug.data as FallbackResult).found.map(({ name }) => name) : [],
  );
}

/** The skills that results ask to have offered: what the fallback found, and the reader of a result that was cut. */
export function wantedAfter(results: readonly CallResult[]): string[] {
  return [...foundBy(results), ...(results.some(({ ref }) => ref) ? [READER_NAME] : [])];
}

/** None unless there is something to say, because a system message puts small models off their tools. */
export function systemMessages(
  instructions: (string | undefined)[],
  tools: readonly Skill[],
  { timeZone }: Scope,
): Message[] {
  // The day but not the time, which would spoil the prompt cache on every turn.
  const today = () =>
    `Today is ${new Date().toLocaleDateString('en-GB', { timeZone, dateStyle: 'full' })}, in ${timeZone}.`;
  const takesDates = tools.some(({ parameters = {} }) => MENTIONS_A_DATE.test(JSON.stringify(parameters)));
  const content = [...instructions, takesDates && today()].filter(Boolean).join('\n\n');
  return content ? [{ role: 'system', content }] : [];
}

function misrouteOf(query: string, skill: string, earlier: readonly Message[]): Misroute {
  const history = readTurns(earlier)
    .filter(({ text }) => text)
    .slice(-2)
    .map(({ role, text }) => ({ role, content: text }));
  return { query, skill, ...(history.length > 0 && { history }) };
}

/** Routes, asks the LLM and runs what it calls, until it answers. Run again, it retraces its steps from the journal. */
export async function chat(
  parts: ChatParts,
  request: ChatRequest,
  scope: Scope,
  onEvent?: (event: ChatEvent) => void,
): Promise<ChatResult> {
  const { maxSteps = 8 } = parts;
  const { message } = request;
  const { sessionId, requestId, trace } = scope;
  const session = await openSession(parts.conversations, request, scope);
  const turn: StoredTurn = { messages: [{ role: 'user', content: message }], offered: session.offered };
  const turnCalls = new TurnCalls(parts.dispatcher, scope);
  const calls: CallResult[] = [];
  const onText = onEvent && ((text: string) => onEvent({ type: 'text', text }));
  let tools: Skill[] | undefined;
  let routed: string[] | undefined;

  try {
    for (let round = 1; round <= maxSteps; round++) {
      const messages = [...session.earlier, ...turn.messages];
      const include = wantedAfter(calls);
      if (!tools || include.some((name) => !turn.offered.includes(name))) {
        tools = (
          await parts.select(
            { messages, offered: turn.offered, include },
            round === 1 ? scope : { ...scope, trace() {} },
          )
        ).skills;
        turn.offered = tools.map(({ name }) => name);
      }
      routed ??= turn.offered;
      const step = `llm ${round}`;
      const prompt = {
        messages: [...systemMessages([parts.instructions], tools, scope), ...messages],
        tools,
        onText,
        trace,
        step,
      };
      const reply = await scope.remember(step, () => parts.complete(prompt));
      turn.messages.push(replayable(reply.message));
      if (!reply.message.tool_calls) {
        await session.save(turn);
        return { reply: reply.message.content ?? '', calls, sessionId, requestId };
      }

      const ids = reply.message.tool_calls.map(({ id }) => id);
      for await (const result of turnCalls.run(callsOf(reply), String(round))) {
        calls.push(result);
        turn.messages.push({ role: 'tool', tool_call_id: ids.shift(), content: forModel(result) });
        onEvent?.({ type: 'call', result });
        const isMisroute =
          !result.error && !routed.includes(result.skill) && foundBy(calls).includes(result.skill);
        if (isMisroute && !scope.dryRun && !scope.recorded)
          await parts.onMisroute(misrouteOf(message, result.skill, session.earlier));
        const waiting = waitingOf(result);
        if (!waiting) continue;
        await session.saveUnfinished(turn, calls);
        return { reply: `${result.skill} is waiting for approval.`, calls, ...waiting, sessionId, requestId };
      }
    }
    const reply = `Stopped after ${maxSteps} steps without an answer.`;
    await session.save({ ...turn, messages: [...turn.messages, { role: 'assistant', content: reply }] });
    return { reply, calls, sessionId, requestId };
  } catch (error) {
    return session.fail(error, turn, calls);
  }
}
