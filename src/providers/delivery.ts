import type { JsonObject } from '../common/json.js';
import type { Loading, Provider, RequestTool } from './provider.js';

/** A conversation as the model is to see it. Tools are given by name, and written out for each request. */
export type Entry =
  | { messages: JsonObject[] }
  /** Tools that were first offered here, perhaps in answer to a search. */
  | { added: string[]; search?: { callId: string; text: string } };

/** How a conversation's tools reach the model. With no `loading`, the list in `tools` grows. */
export interface Delivery {
  loading?: Loading;
  /** The provider may drop thinking whose signature no longer fits. */
  allowsMismatch?: boolean;
}

export interface Draft {
  body: JsonObject;
  entries: readonly Entry[];
  /** All that the request may have. */
  tools: readonly RequestTool[];
  /** The names of the functions that the model may call. Left out, it may call all. */
  offered?: readonly string[];
  /** Those that must be in `tools` itself, if only as deferred ones. */
  chosen?: readonly string[];
  /** Those that are already in a history which the provider keeps. */
  stored?: readonly string[];
  previousId?: string;
  forbidsCalls?: boolean;
}

export const addedIn = (entries: readonly Entry[]) =>
  entries.flatMap((entry) => ('added' in entry ? entry.added : []));

/** Writes a request, and sets the headers that it needs. The same draft always gives the same bytes. */
export function writeRequest(
  provider: Provider,
  { body, entries, tools, offered, chosen = [], stored = [], previousId, forbidsCalls }: Draft,
  { loading, allowsMismatch }: Delivery,
  headers: Headers,
): JsonObject {
  const functions = tools.filter(({ kind }) => kind === 'function');
  const byName = new Map(functions.map((tool) => [tool.name, tool]));
  const named = (names: readonly string[]) => names.flatMap((name) => byName.get(name) ?? []);
  const toLoad = new Set(loading ? addedIn(entries) : []).difference(new Set(loading?.defers ? [] : chosen));
  const listed = new Set(offered ?? byName.keys()).difference(toLoad);
  const shown = offered ? [...tools.filter(({ kind }) => kind !== 'function'), ...named([...listed])] : tools;

  const runs = entries.map((entry) => {
    if ('messages' in entry) return entry.messages;
    const { search } = entry;
    // A tool that the client took away and brought back is loaded once.
    const added = named(entry.added.filter((name) => toLoad.delete(name)));
    if (loading && added.length > 0)
      return search ? loading.answer(search.callId, search.text, added) : loading.add(added);
    return search ? [provider.messages.result(search.callId, search.text)] : [];
  });
  // A stored conversation keeps the tools that were loaded in it, also after a handoff to an agent that lacks them.
  const hasStale = stored.some((name) => !tools.some((tool) => tool.name === name));
  const written = provider.requests.write(body, {
    messages: provider.messages.join(runs),
    tools: shown.filter(({ name }) => !stored.includes(name)),
    deferred: loading?.defers ? functions.filter(({ name }) => !listed.has(name)) : [],
    allowed: hasStale
      ? tools.filter(({ name, kind }) => kind !== 'function' || (offered?.includes(name) ?? true))
      : undefined,
    previousId,
    forbidsCalls,
  });
  loading?.setHeaders?.(headers);
  return (allowsMismatch && provider.signedThinking?.allowMismatch(written, headers)) || written;
}

/** The best way that the model is known to take, or the best that is worse than `refused`. */
export function loadingFor({ loadings }: Provider, body: JsonObject, refused?: Loading): Loading | undefined {
  return loadings.slice(refused ? loadings.indexOf(refused) + 1 : 0).find((loading) => loading.suits(body));
}

/** Gateways word their refusals as they please, so any may be of our loading, unless it is plainly of something else. */
const OF_SOMETHING_ELSE = /too long|context.(length|window)|max_(output_)?tokens|credit|billing|quota/i;

/** What to try next, if anything, after the provider has refused a draft. */
export function afterRefusal(
  provider: Provider,
  { body, entries }: Draft,
  delivery: Delivery,
  { status, message }: { status?: number; message: string },
): Delivery | undefined {
  if ((status !== 400 && status !== 422) || OF_SOMETHING_ELSE.test(message)) return undefined;
  if (provider.signedThinking?.isMismatch(message))
    return delivery.allowsMismatch ? undefined : { ...delivery, allowsMismatch: true };
  const { loading } = delivery;
  const wasUsed = loading && (loading.defers || addedIn(entries).length > 0);
  return wasUsed ? { ...delivery, loading: loadingFor(provider, body, loading) } : undefined;
}
