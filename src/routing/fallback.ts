import { defineSkill, FALLBACK_NAME, type RunContext, type Skill } from '../catalog/skill.js';
import { toolName } from '../catalog/tool-name.js';
import type { RouteResult } from './contract.js';

export const fallbackDefinition = {
  name: FALLBACK_NAME,
  description:
    'Searches all other skills. Call it when the request needs an action or data that none of the offered tools ' +
    'provides; what it finds becomes callable at once. Not for small talk or general knowledge.',
  parameters: {
    type: 'object',
    properties: {
      request: { type: 'string', minLength: 1, description: 'What you need to do, in your own words.' },
    },
    required: ['request'],
    additionalProperties: false,
  },
} as const;

export interface FallbackResult {
  found: { name: string; description: string }[];
}

const DECLINE = 'tell the user that this cannot be done here. Do not invent a result.';

export function foundBy({
  candidates,
  noMatch,
}: Pick<RouteResult, 'candidates' | 'noMatch'>): FallbackResult {
  return { found: noMatch ? [] : candidates.map(({ name, description }) => ({ name, description })) };
}

export function summarizeFallback({ found }: FallbackResult): string {
  if (found.length === 0) return `No skill fits this request, so ${DECLINE}`;
  // Their descriptions come with their definitions.
  return `You can now call: ${found.map(({ name }) => toolName(name)).join(', ')}. If none of them fits, ${DECLINE}`;
}

/** The fallback as an ordinary skill, over a search of all that the caller may run. */
export function fallbackSkill(search: (query: string, context: RunContext) => Promise<RouteResult>): Skill {
  return defineSkill({
    ...fallbackDefinition,
    effect: 'read',
    summaryLimit: 800,
    timeoutMs: 120_000,
    run: async ({ request }, context) => foundBy(await search(request, context)),
    summarize: summarizeFallback,
  });
}
