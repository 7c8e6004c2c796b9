import type { CallResult } from '../dispatch/call-result.js';
import { forModel, waitingOf } from '../dispatch/contract.js';
import type { Scope } from '../dispatch/scope.js';
import type { Message } from '../providers/message.js';
import { replayable, TurnCalls } from './calls.js';
import type { ChatEvent, ChatRequest, ChatResult } from './contract.js';
import { markCutOff } from './cut-off.js';
import type { ChatParts } from './parts.js';
import { openSession, type StoredTurn } from './session.js';
import { Steps } from './steps.js';
import { systemMessages, takesDates } from './system-prompt.js';
import { noteResult, openTools } from './tools.js';

/** Routes, asks the LLM and runs what it calls, until it answers. Run again, it retraces its steps from the journal. */
export async function chat(
  parts: ChatParts,
  request: ChatRequest,
  scope: Scope,
  onEvent?: (event: ChatEvent) => void,
): Promise<ChatResult> {
  const { maxSteps = 8 } = parts;
  const session = await openSession(parts.conversations, request, scope);
  const asked: Message = { role: 'user', content: request.message };
  const { tools, added, catalog } = await openTools(
    parts,
    [...session.earlier, asked],
    session.offered,
    scope,
  );
  const messages: Message[] = [added.length > 0 ? { ...asked, added } : asked];
  const turn = (): StoredTurn => ({ messages, offered: tools.state.offered });
  const turnCalls = new TurnCalls(parts.dispatcher, scope);
  const steps = new Steps(parts.llm, scope);
  const calls: CallResult[] = [];
  const onText = onEvent && ((text: string) => onEvent({ type: 'text', text }));
  const { sessionId, requestId } = scope;
  const ending = (reply: string, finishReason: ChatResult['finishReason']): ChatResult => {
    return { reply, finishReason, calls, usage: steps.usage, sessionId, requestId };
  };

  try {
    for (let round = 1; round <= maxSteps; round++) {
      // Where tools are added without a new list, the system prompt must not change with them either.
      const withDate = parts.llm.freedom !== 'replace' || takesDates(tools.skills);
      const { message, finish = 'stop' } = await steps.ask(`llm ${round}`, {
        messages: [...systemMessages([parts.instructions], withDate, scope), ...session.earlier, ...messages],
        tools: tools.skills,
        catalog,
        onText,
      });
      // The calls of a reply that a filter stopped are not run.
      const kept: Message =
        finish === 'content_filter' ? { role: 'assistant', content: message.content } : message;
      const { tool_calls = [], content } = kept;
      messages.push(replayable(kept));
      if (tool_calls.length === 0 && finish !== 'pause') {
        await session.save(turn());
        return ending(content ?? '', finish);
      }

      const raw = markCutOff(
        tool_calls.map((call) => call.function),
        finish,
      );
      let at = 0;
      for await (const result of turnCalls.run(raw, String(round))) {
        const { id, function: call } = tool_calls[at++];
        const found = noteResult(tools, call, result);
        calls.push(result);
        messages.push({
          role: 'tool',
          tool_call_id: id,
          content: forModel(result),
          ...(found.length > 0 && { added: found }),
        });
        onEvent?.({ type: 'call', result });
        const waiting = waitingOf(result);
        if (!waiting) continue;
        await session.saveUnfinished(turn(), calls);
        return { ...ending(`${result.skill} is waiting for approval.`, 'approval'), ...waiting };
      }
    }
    const reply = `Stopped after ${maxSteps} steps without an answer.`;
    messages.push({ role: 'assistant', content: reply });
    await session.save(turn());
    return ending(reply, 'max_steps');
  } catch (error) {
    return session.fail(error, turn(), calls);
  }
}
