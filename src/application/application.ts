import { takeSignal } from '../common/abort.js';
import type { Caller } from '../common/caller.js';
import { SkillRouterError } from '../common/errors.js';
import { memoByObject } from '../common/memo.js';
import { decisionRequest } from '../dispatch/contract.js';
import { settle } from '../dispatch/settle.js';
import { publicRouter } from '../routing/open-router.js';
import type { Snapshot } from '../routing/snapshot.js';
import type { TraceEvent } from '../trace/contract.js';
import { routeEvent } from '../trace/trace.js';
import type { Agent } from './agent.js';
import { type Parts, withParts } from './parts.js';
import { replay } from './replay.js';
import { resume, serveChat, serveDispatch, serveWorkflow } from './serve.js';

/** The public face of the parts. */
export function agentOf(parts: Parts): Agent {
  const { router, catalogs, approvals, traces, teacher } = parts;
  const local: Caller = { name: 'local', permissions: parts.options.permissions };
  const lint = memoByObject(async (_: Snapshot) => (await import('../quality/lint/lint.js')).lint(router));

  async function trace(requestId: string, caller = local) {
    const events = await traces.read<TraceEvent>(caller.name, requestId);
    if (events.length === 0)
      throw new SkillRouterError('not_found', `There is no trace of "${requestId}". It may have expired.`);
    return { requestId, events };
  }

  return withParts(parts, {
    router: publicRouter(router),
    local,

    async route(request, caller = local) {
      const result = await catalogs.own(caller).route(request);
      parts.activity.emit('routing', routeEvent('', result), 'route');
      return result;
    },
    skills: (caller = local) => [...catalogs.own(caller).catalog.skills],
    dispatch: (request, caller = local) => serveDispatch(parts, request, caller),
    chat: (request, caller = local, onEvent) => serveChat(parts, request, caller, onEvent),
    runWorkflow: (name, request = {}, caller = local) => serveWorkflow(parts, name, request, caller),
    settle: (settlement, caller = local) => settle(parts.dispatcher.writes, settlement, caller),

    approvals: (caller = local) => approvals.waiting(caller),
    async decide(approvalId, given, caller = local) {
      const [request, signal] = takeSignal(given);
      const { approve } = decisionRequest.check(request);
      signal?.throwIfAborted();
      return resume(parts, await approvals.decide(approvalId, approve, caller), caller, signal);
    },

    traces: (caller = local) => traces.recent(caller.name, 50),
    trace,
    replay: async (requestId, caller = local) =>
      replay(parts, (await trace(requestId, caller)).events, caller),

    teach: (lesson, caller = local) => teacher.teach(lesson, caller),
    lessons: () => teacher.lessons(),
    forget: (id) => teacher.forget(id),
    misroutes: () => teacher.misroutes(),
    lint: () => lint(router.indexer.snapshot),

    reload: () => parts.reload(),
    close: () => parts.close(),
  });
}
