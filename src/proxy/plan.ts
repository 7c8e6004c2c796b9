import { setTimeout } from 'node:timers/promises';
import type { Report } from '../application/activity.js';
import { fallbackDefinition } from '../catalog/fallback.js';
import type { Caller } from '../common/caller.js';
import type { JsonObject } from '../common/json.js';
import type { Catalogs } from '../conversation/catalogs.js';
import { ownTools, reasonNotToCut } from '../conversation/own-tools.js';
import { type Freedom, ToolSession } from '../conversation/tool-session.js';
import type { Loading, Provider, ProviderRequest, RequestTool } from '../providers/provider.js';
import type { History } from './history.js';

/** A request that the proxy has read. */
export interface Incoming {
  provider: Provider;
  body: JsonObject;
  request: ProviderRequest;
  history: History;
  caller: Caller;
  /** Those of the client's tools that the caller may be offered. */
  tools: (RequestTool & { always?: boolean })[];
  report: Report;
}

/** A request's shortlist. */
export interface Routed {
  session: ToolSession;
  /** The tools that are new at this step. */
  added: string[];
  fallback: RequestTool;
}

const WAIT_FOR_INDEX_MS = 3000;

function obstacleTo({ request, history }: Incoming): string | undefined {
  if (request.previousId && !history.last?.session) return 'unknown previous_response_id';
  return history.isForeign ? 'thinking was signed with all tools' : request.obstacle;
}

function freedomOf({ body, request }: Incoming, loading?: Loading): Freedom {
  if (!loading) return 'replace';
  return loading.canAdd(body, request.messages) ? 'append' : 'search only';
}

async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const waiting = new AbortController();
  return Promise.race([work, setTimeout(ms, undefined, waiting)]).finally(() => waiting.abort(null));
}

/** Chooses the tools for a request, or says why it keeps them all. */
export async function planRequest(
  incoming: Incoming,
  { catalogs, loading, minTools }: { catalogs: Catalogs; loading?: Loading; minTools?: number },
): Promise<Routed | string> {
  const { provider, request, history, caller, tools, report } = incoming;
  const routable = tools.filter(({ kind }) => kind === 'function');
  const own = ownTools(routable, request.system);
  const count = tools.filter(({ kind }) => kind !== 'deferred').length;
  const reason = reasonNotToCut({ count, routable, own }, minTools) ?? obstacleTo(incoming);
  if (reason) return reason;

  // A conversation that has been routed must stay so, or its prefix changes.
  const state = history.last?.session;
  const indexing = catalogs.given(caller, routable);
  const router = await (state ? indexing : within(WAIT_FOR_INDEX_MS, indexing));
  if (!router) return 'still indexing';

  const session = new ToolSession(router, report, state);
  if (!state) await session.catchUp(request.messages);
  const keep = [...own, ...request.chosen];
  const { added, route } = await session.next(request.messages, {
    keep,
    freedom: freedomOf(incoming, loading),
  });
  if (!state && !route) return 'no user text';
  if (!state && route?.degraded) return 'model unavailable';

  // What cannot be added in passing goes into the list, and so does a tool that `tool_choice` must find there.
  const canAdd = state && freedomOf(incoming, loading) !== 'search only';
  return {
    session,
    added: canAdd ? added.filter((name) => loading?.defers || !request.chosen.includes(name)) : [],
    fallback: { ...provider.requests.define(fallbackDefinition), holder: routable[0].holder },
  };
}
