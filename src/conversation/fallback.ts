import { fallbackDefinition } from '../catalog/fallback.js';
import { defineSkill, type Skill } from '../catalog/skill.js';
import { toolName } from '../catalog/tool-name.js';
import type { Caller } from '../common/caller.js';
import { clip } from '../common/text.js';
import { MAX_QUERY_LENGTH } from '../routing/contract.js';
import type { CallerRouter } from './caller-router.js';

export interface FallbackResult {
  found: { name: string; description: string }[];
}

const DECLINE = 'tell the user that this cannot be done here. Do not invent a result.';

/** The fallback's search, for every way in. */
export async function searchSkills(router: CallerRouter, request: string): Promise<FallbackResult> {
  const query = clip(request.trim(), MAX_QUERY_LENGTH);
  if (!query) return { found: [] };
  const { candidates, noMatch } = await router.route({ query });
  return { found: noMatch ? [] : candidates.map(({ name, description }) => ({ name, description })) };
}

export function summarizeFallback({ found }: FallbackResult): string {
  if (found.length === 0) return `No skill fits this request, so ${DECLINE}`;
  // Their descriptions come with their definitions.
  return `You can now call: ${found.map(({ name }) => toolName(name)).join(', ')}. If none of them fits, ${DECLINE}`;
}

/** The fallback as an ordinary skill, so that the dispatcher validates, traces and journals it like any other. */
export function fallbackSkill(routerFor: (caller: Caller) => CallerRouter): Skill {
  return defineSkill({
    ...fallbackDefinition,
    effect: 'read',
    summaryLimit: 800,
    timeoutMs: 120_000,
    run: ({ request }, { caller }) => searchSkills(routerFor(caller), request),
    summarize: summarizeFallback,
  });
}
