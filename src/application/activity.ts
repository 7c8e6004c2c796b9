import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Caller } from '../common/caller.js';
import type { JsonObject } from '../common/json.js';
import type { Redactor } from '../common/redact.js';
import type { MisrouteStore } from '../store/misroutes.js';
import type { TraceStore } from '../store/traces.js';
import type { RoutingEvent } from '../trace/contract.js';
import { storedTrace, type Trace } from '../trace/trace.js';

export type WayIn = 'route' | 'chat' | 'proxy' | 'adapter' | 'mcp';
export type Report = (event: RoutingEvent) => void;

/** Where every way in says what it routed. That makes its traces, its misroutes and, by listening, its metrics. */
export class Activity extends EventEmitter<{ routing: [RoutingEvent, WayIn] }> {
  constructor(
    private readonly traces: TraceStore,
    private readonly misroutes: MisrouteStore,
    private readonly redactor: Redactor,
  ) {
    super();
    this.setMaxListeners(0);
  }

  reporter(wayIn: WayIn, trace: Trace): Report {
    return (event) => {
      trace(event);
      this.emit('routing', event, wayIn);
      if (event.type !== 'misroute') return;
      const { type, ...misroute } = event;
      this.misroutes.add(JSON.parse(this.redactor.json(misroute)));
    };
  }

  /** Starts the trace of a request that is routed here, and run elsewhere. */
  open(kind: 'proxy' | 'adapter' | 'mcp', caller: Caller, request: JsonObject) {
    const requestId = randomUUID();
    const trace = storedTrace(this.traces, this.redactor, { caller: caller.name, requestId });
    trace({ type: 'request', kind, request });
    return { requestId, trace, report: this.reporter(kind, trace) };
  }
}
