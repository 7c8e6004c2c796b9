import type { SkillCatalog } from '../catalog/catalog.js';
import { fallbackDefinition } from '../catalog/fallback.js';
import { FALLBACK_NAME, type Skill } from '../catalog/skill.js';
import { clip } from '../common/text.js';
import { isUserTurn, readTurns } from '../providers/turns.js';
import { MAX_QUERY_LENGTH, type RouteResult } from '../routing/contract.js';
import type { Router } from '../routing/router.js';
import { finder, withRequired } from '../routing/shortlist.js';

/**
 * What `selectTools` takes.
 * @example
 * const selection: Selection = { messages, offered: ['get_weather', 'general_fallback'] };
 */
export interface Selection {
  /** The conversation so far, in any provider's shape. Its last user message is the request. */
  messages: readonly object[];
  /** The names that the last selection gave. */
  offered?: readonly string[];
  /** Skills that must be offered, such as those that the fallback has just found. */
  include?: readonly string[];
  /** Only these skills are considered. */
  allow?: readonly string[];
  /** Beyond this many, the tools that were offered longest ago and are not in use make way. @default 24 */
  maxTools?: number;
  signal?: AbortSignal;
}

/**
 * What `selectTools` gives.
 * @example
 * const { skills, route }: Selected = await selectTools(router, { messages });
 */
export interface Selected {
  skills: Skill[];
  /** The request that was routed, and what came of it. */
  query: string;
  route?: RouteResult;
}

export const MAX_TOOLS = 24;
/** Changing the list forfeits the provider's prompt cache, so a newcomer must be at least this likely. */
const WORTH_A_CHANGE = 0.1;
const RECENT_MESSAGES = 100;

/** The last thing that the user asked, and the messages before it. */
export function requestIn(messages: readonly object[]): { query: string; history: readonly object[] } {
  const at = messages.findLastIndex(isUserTurn);
  if (at < 0) return { query: '', history: [] };
  return {
    query: clip(readTurns([messages[at]])[0].text, MAX_QUERY_LENGTH),
    history: messages.slice(Math.max(0, at - RECENT_MESSAGES), at),
  };
}

/**
 * Chooses a conversation's tools, the fallback among them. The list keeps its order and only grows, up to
 * `maxTools`, and it stays as it is while it holds every skill that the request is likely to need.
 * @example
 * const { skills } = await selectTools(router, { messages });
 */
export async function selectTools(
  router: { catalog: Pick<SkillCatalog, 'always' | 'find'>; route: Router['route'] },
  { messages, offered = [], include = [], allow, maxTools = MAX_TOOLS, signal }: Selection,
): Promise<Selected> {
  const { query, history } = requestIn(messages);
  const route = query ? await router.route({ query, history, allow, signal }) : undefined;

  const find = finder(router.catalog, allow);
  const skillsNamed = (names: readonly string[]) =>
    names.flatMap((name): Skill | [] => (name === FALLBACK_NAME ? fallbackDefinition : (find(name) ?? [])));
  const shortlist = route?.candidates ?? [];
  const isNews = ({ name, score }: (typeof shortlist)[number], place: number) =>
    !offered.includes(name) && (place === 0 || score >= WORTH_A_CHANGE);
  const isSettled = offered.length > 0 && (route?.noMatch || !shortlist.some(isNews));

  const routed = shortlist.map(({ name }) => name).filter((name) => !isSettled || offered.includes(name));
  const always = router.catalog.always.map(({ name }) => name);
  const current = withRequired(skillsNamed([...routed, FALLBACK_NAME, ...always, ...include]), find);
  const called = skillsNamed(readTurns(messages).flatMap((turn) => turn.called));
  const all = new Set([...skillsNamed(offered), ...current, ...called]);

  // Tools that were called stay, for some providers refuse a history that names a tool that is not offered.
  const spare = [...all.difference(new Set([...current, ...called]))];
  for (const skill of spare.slice(0, Math.max(0, all.size - always.length - maxTools))) all.delete(skill);
  return { skills: [...all], query, route };
}
