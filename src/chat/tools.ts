import { FALLBACK_NAME, READER_NAME } from '../catalog/skill.js';
import type { FallbackResult } from '../conversation/fallback.js';
import { skillsNamedIn } from '../conversation/own-tools.js';
import { ToolSession } from '../conversation/tool-session.js';
import type { CallResult } from '../dispatch/call-result.js';
import type { RawCall } from '../dispatch/check.js';
import type { Scope } from '../dispatch/scope.js';
import type { Message } from '../providers/message.js';
import { systemPromptIn } from '../providers/turns.js';
import type { RoutingEvent } from '../trace/contract.js';
import type { ChatParts } from './parts.js';

/** Chooses a turn's tools, given those that the session was offered before. */
export async function openTools(
  parts: ChatParts,
  messages: readonly Message[],
  offered: string[],
  scope: Scope,
) {
  const router = parts.catalogs.own(scope.caller);
  // Searches and calls are in the trace already, as calls.
  const reporter = parts.reporter(
    (event) => event.type !== 'search' && event.type !== 'chosen' && scope.trace(event),
  );
  const report = (event: RoutingEvent) => (scope.dryRun && event.type === 'misroute') || reporter(event);
  const tools = new ToolSession(router, report, { offered });

  const { freedom } = parts.llm;
  const keep = skillsNamedIn(`${parts.instructions ?? ''}\n${systemPromptIn(messages)}`, router.catalog);
  // The reader could not be added in mid-turn without changing the list.
  if (freedom !== 'replace') keep.push(READER_NAME);
  const { added } = await tools.next(messages, { keep, freedom });
  return { tools, added, catalog: router.catalog.skills };
}

/** Tells a session of a call that the dispatcher ran. If it was a search, this gives the tools that it added. */
export function noteResult(
  tools: ToolSession,
  call: RawCall,
  { skill, error, ref, debug }: CallResult,
): string[] {
  if (error) return [];
  if (ref) tools.add([READER_NAME]);
  if (skill !== FALLBACK_NAME) {
    tools.noteCall(skill);
    return [];
  }
  const { found = [] } = (debug?.data ?? {}) as Partial<FallbackResult>;
  return tools.noteSearch(
    call.arguments,
    found.map(({ name }) => name),
  );
}
