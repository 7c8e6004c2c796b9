import { randomUUID } from 'node:crypto';
import type { Agent } from '../application/agent.js';
import { partsOf } from '../application/parts.js';
import { FALLBACK_NAME, READER_NAME } from '../catalog/skill.js';
import { markCutOff } from '../chat/cut-off.js';
import { noteResult } from '../chat/tools.js';
import { WriteMemory } from '../chat/write-memory.js';
import type { Caller } from '../common/caller.js';
import { hashOf } from '../common/hash.js';
import { bothEnds } from '../common/text.js';
import { skillsNamedIn } from '../conversation/own-tools.js';
import { requestIn } from '../conversation/select-tools.js';
import { ToolSession } from '../conversation/tool-session.js';
import { forModel, type RequestOptions } from '../dispatch/contract.js';
import { type ToolShapes, toolDefinition } from '../providers/tool-definition.js';
import { readTurns, systemPromptIn } from '../providers/turns.js';
import type { RoutingEvent } from '../trace/contract.js';
import { TRACED_TEXT_LENGTH } from '../trace/trace.js';
import { type MessageFormat, providerFor, type ResultMessages, readReply } from './formats.js';

/**
 * What `createConversation` takes.
 * @example
 * const options: ConversationOptions<'anthropic'> = { format: 'anthropic', deferLoading: true };
 */
export interface ConversationOptions<F extends MessageFormat> extends Omit<RequestOptions, 'requestId'> {
  /** @default 'openai' */
  format?: F;
  caller?: Caller;
  /** The system prompt, if it is not among the messages. The skills that it names stay. */
  system?: string;
  /**
   * Keep `tools` as it was at the first step, and have the provider's own tool search load the rest. That keeps its
   * prompt cache and signed thinking. It needs `anthropic` with Claude 4.5, or `responses` with GPT-5.4, or later.
   */
  deferLoading?: boolean;
}

/**
 * Routing and dispatch for one conversation, in a loop of your own.
 * @example
 * const conversation: Conversation<'openai'> = createConversation(agent);
 * const tools = await conversation.tools(messages);
 * messages.push(reply, ...(await conversation.dispatch(reply)));
 */
export interface Conversation<F extends MessageFormat> {
  /** The tools to send with these messages. */
  tools(messages: readonly object[]): Promise<ToolShapes[F][]>;
  /**
   * Runs a reply's calls, and gives the messages to append: none, if it made no call. Given the whole response, it
   * also knows whether the last call was cut off.
   */
  dispatch(reply: object): Promise<ResultMessages[F][]>;
}

/**
 * Starts a conversation over the agent's skills.
 * @example
 * const conversation = createConversation(agent, { format: 'anthropic' });
 */
export function createConversation<F extends MessageFormat = 'openai'>(
  agent: Agent,
  options: ConversationOptions<F> = {},
): Conversation<F> {
  const {
    format = 'openai' as F,
    caller = agent.local,
    sessionId = randomUUID(),
    system = '',
    deferLoading,
    ...rest
  } = options;
  const parts = partsOf(agent);
  const provider = providerFor(format, { searchesNatively: deferLoading });
  const native = deferLoading ? provider.nativeSearch : undefined;
  const router = parts.catalogs.own(caller);
  let report: (event: RoutingEvent) => void = () => {};
  const session = new ToolSession(
    router,
    (event) => (rest.dryRun && event.type === 'misroute') || report(event),
  );
  let fixedTools: string | undefined;

  const conversationId = randomUUID();
  let memory = new WriteMemory();
  let [position, advances, userTurns] = ['', 0, 0];

  /** Writes are remembered for one turn, so that a later one may ask for the same again. */
  function advance(messages: readonly object[]): void {
    const turns = readTurns(messages);
    const count = turns.filter(({ role }) => role === 'user').length;
    const now = hashOf(JSON.stringify(messages));
    // A history that is trimmed to a window gains a user's message without growing.
    if (count > userTurns || (now !== position && turns.at(-1)?.role === 'user')) memory = new WriteMemory();
    if (now !== position) advances++;
    [position, userTurns] = [now, count];
  }

  return {
    async tools(messages) {
      advance(messages);
      const message = bothEnds(requestIn(messages).query, TRACED_TEXT_LENGTH);
      report = parts.activity.open('adapter', caller, { message, sessionId }).report;
      const keep = skillsNamedIn(`${system}\n${systemPromptIn(messages)}`, router.catalog);
      if (!native) {
        await session.next(messages, { keep, signal: rest.signal });
        return session.skills.map((skill) => toolDefinition(skill, format));
      }
      await session.next(messages, {
        keep: fixedTools ? [] : [...keep, READER_NAME],
        freedom: 'search only',
        signal: rest.signal,
      });
      const { define } = provider.requests;
      const loaded = session.skills.filter(({ name }) => name !== FALLBACK_NAME);
      const others = () => router.catalog.skills.filter((skill) => !loaded.includes(skill)).map(define);
      fixedTools ??= JSON.stringify(native.tools(loaded.map(define), others));
      return JSON.parse(fixedTools);
    },

    async dispatch(given) {
      const { calls: made, finish } = readReply(provider, given);
      if (made.length === 0) return [];
      // The same message at the same point is the same request, so handing it over twice repeats no write.
      const requestId = hashOf(JSON.stringify([conversationId, advances, made]));
      const calls = markCutOff(made, finish).map((call) =>
        call.name === native?.name ? { ...call, name: FALLBACK_NAME } : call,
      );
      const { serveCalls } = await import('../application/serve.js');
      const results = await serveCalls(parts, { ...rest, calls, sessionId, requestId }, caller, memory);

      const answers = results.map((result, at) => {
        const added = noteResult(session, calls[at], result);
        const [{ id }, text] = [made[at], forModel(result)];
        if (!native || result.skill !== FALLBACK_NAME)
          return [provider.messages.result(id, text, result.status === 'error')];
        return [
          native.answer(
            id,
            text,
            added.flatMap((name) => router.catalog.find(name) ?? []).map(provider.requests.define),
          ),
        ];
      });
      return provider.messages.join(answers) as ResultMessages[F][];
    },
  };
}
