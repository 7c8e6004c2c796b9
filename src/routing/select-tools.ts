import { FALLBACK_NAME, type Skill } from '../catalog/skill.js';
import { clip } from '../common/text.js';
import type { RouteResult } from './contract.js';
import { MAX_QUERY_LENGTH } from './contract.js';
import { fallbackDefinition } from './fallback.js';
import { readTurns } from './messages.js';
import type { Router } from './router.js';
import { withRequired } from './shortlist.js';

export interface Selection {
  /** The conversation so far, in any provider's shape. Its last user message is the request. */
  messages: readonly object[];
  /** The names that the last selection gave. */
  offered?: readonly string[];
  /** Skills that must be offered, such as those that the fallback has just found. */
  include?: readonly string[];
  allow?: readonly string[];
  /** Beyond this many, the tools that were offered longest ago and are not in use make way. @default 24 */
  maxTools?: number;
  /** Skills outside the catalog that `offered` and `include` may name. */
  builtIn?: readonly Skill[];
}

export interface Selected {
  skills: Skill[];
  /** The request that was routed, and what came of it. */
  query: string;
  route?: RouteResult;
}

/** Changing the list forfeits the provider's prompt cache, so a newcomer must be at least this likely. */
const WORTH_A_CHANGE = 0.1;
const RECENT_MESSAGES = 100;

/**
 * Chooses a conversation's tools, the fallback among them. The list keeps its order and only grows, up to
 * `maxTools`, and it stays as it is while it holds every skill that the request is likely to need.
 */
export async function selectTools(
  router: Router,
  { messages, offered = [], include = [], allow, maxTools = 24, builtIn = [fallbackDefinition] }: Selection,
): Promise<Selected> {
  const at = messages.findLastIndex((message) => readTurns([message])[0]?.role === 'user');
  const query = clip(readTurns(messages.slice(at, at + 1))[0]?.text ?? '', MAX_QUERY_LENGTH);
  const history = messages.slice(Math.max(0, at - RECENT_MESSAGES), at);
  const route = query ? await router.route({ query, history, allow }) : undefined;

  const find = router.finder(allow);
  const skillsNamed = (names: readonly string[]) =>
    names.flatMap((name) => builtIn.find((skill) => skill.name === name) ?? find(name) ?? []);
  const shortlist = route?.candidates ?? [];
  const isNews = ({ name, score }: (typeof shortlist)[number], place: number) =>
    !offered.includes(name) && (place === 0 || score >= WORTH_A_CHANGE);
  const isSettled = offered.length > 0 && (route?.noMatch || !shortlist.some(isNews));

  const routed = shortlist.map(({ name }) => name).filter((name) => !isSettled || offered.includes(name));
  const current = withRequired(skillsNamed([...routed, FALLBACK_NAME, ...include]), find);
  const called = skillsNamed(readTurns(messages).flatMap((turn) => turn.called));
  const all = new Set([...skillsNamed(offered), ...current, ...called]);

  // Tools that were called stay, for some providers refuse a history that names a tool that is not offered.
  const spare = [...all].filter((skill) => !current.includes(skill) && !called.includes(skill));
  for (const skill of spare.slice(0, Math.max(0, all.size - maxTools))) all.delete(skill);
  return { skills: [...all], query, route };
}
