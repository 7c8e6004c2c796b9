import type { Llm } from '../chat/llm.js';
import type { StoredTurn } from '../chat/session.js';
import { hidden } from '../common/hidden.js';
import type { InFlight } from '../common/in-flight.js';
import type { Log } from '../common/log.js';
import type { Redactor } from '../common/redact.js';
import type { Catalogs } from '../conversation/catalogs.js';
import type { Approvals } from '../dispatch/approvals.js';
import type { Dispatcher } from '../dispatch/dispatcher.js';
import type { Requests } from '../dispatch/requests.js';
import type { Teacher } from '../quality/teacher.js';
import type { IndexedRouter } from '../routing/indexed-router.js';
import type { IndexReport } from '../routing/router.js';
import type { ConversationStore } from '../store/conversations.js';
import type { ProxiedToolStore } from '../store/proxied-tools.js';
import type { ProxyStepStore } from '../store/proxy-steps.js';
import type { TraceStore } from '../store/traces.js';
import type { Activity } from './activity.js';
import type { Agent } from './agent.js';
import type { AgentOptions } from './options.js';

/** What the wiring builds, and the agent works with. */
export interface Parts {
  options: AgentOptions & { timeZone: string };
  router: IndexedRouter;
  catalogs: Catalogs;
  activity: Activity;
  dispatcher: Dispatcher;
  requests: Requests;
  approvals: Approvals;
  /** The requests that can run skills. */
  inFlight: InFlight;
  /** Aborted when closing begins. */
  closing: AbortSignal;
  llm: Llm;
  teacher: Teacher;
  proxySteps: ProxyStepStore;
  proxiedTools: ProxiedToolStore;
  traces: TraceStore;
  conversations: ConversationStore<StoredTurn>;
  redactor: Redactor;
  log: Log;
  reload(): Promise<IndexReport>;
  close(): Promise<void>;
}

export const { attach: withParts, of: partsOf } = hidden<Agent, Parts>('agent');
