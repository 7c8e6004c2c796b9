import type { Counter, Histogram, Registry } from 'prom-client';
import type { Agent } from '../application/agent.js';
import { isObject } from '../common/json.js';
import { requireNow } from '../common/package.js';

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30];

/** Prometheus metrics. No label holds a user's text or a skill's name, so their number stays small. */
export class Metrics {
  readonly #registry: Registry;
  readonly #requests: Histogram;
  readonly #routes: Counter;

  constructor(agent: Agent, pending: () => number) {
    const { Counter, Gauge, Histogram, Registry } = requireNow('prom-client') as typeof import('prom-client');
    this.#registry = new Registry();
    const metric = (name: string, help: string, labelNames: string[] = []) => ({
      name: `skill_router_${name}`,
      help,
      labelNames,
      registers: [this.#registry],
    });
    const gauge = (name: string, help: string, read: () => number) =>
      new Gauge({
        ...metric(name, help),
        collect() {
          this.set(read());
        },
      });

    this.#requests = new Histogram({
      ...metric('request_seconds', 'Time until the response starts.', ['route', 'status']),
      buckets: SECONDS,
    });
    this.#routes = new Counter(metric('routes_total', 'Shortlists that were asked for.', ['outcome']));
    const calls = new Counter(
      metric('calls_total', 'Calls to skills, by any way in.', ['operation', 'status']),
    );
    agent.parts.dispatcher.observers.push((operation, status) => calls.inc({ operation, status }));
    gauge('skills', 'Skills in the catalog.', () => agent.router.catalog.skills.length);
    gauge('pending_requests', 'Requests under way.', pending);
    gauge('resident_memory_bytes', 'Resident memory of the process.', process.memoryUsage.rss);
  }

  countRequest(route: string, status: number, seconds: number): void {
    this.#requests.observe({ route, status }, seconds);
  }

  countResult(result: unknown): void {
    if (isObject(result) && 'noMatch' in result)
      this.#routes.inc({ outcome: result.degraded ? 'degraded' : result.noMatch ? 'no_match' : 'match' });
  }

  async response(): Promise<Response> {
    return new Response(await this.#registry.metrics(), {
      headers: { 'content-type': this.#registry.contentType },
    });
  }
}
