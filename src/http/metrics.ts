import type { Histogram, Registry } from 'prom-client';
import type { Parts } from '../application/parts.js';
import { requireNow } from '../common/package.js';

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30];

/** Prometheus metrics. No label holds a user's text or a skill's name, so their number stays small. */
export class Metrics {
  readonly #registry: Registry;
  readonly #requests: Histogram;

  constructor({ dispatcher, router, activity }: Parts, pending: () => number) {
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
    const routes = new Counter(
      metric('routes_total', 'Shortlists that were made, by any way in.', ['outcome']),
    );
    const byWayIn = (name: string, help: string) => new Counter(metric(name, help, ['via']));
    const counters = {
      route: byWayIn('steps_total', 'The same, by way in.'),
      search: byWayIn('searches_total', 'Calls to the fallback.'),
      chosen: byWayIn('tools_chosen_total', 'Calls that a model made to other tools.'),
      misroute: byWayIn('misroutes_total', 'Those of them that needed a search first.'),
    };
    activity.on('routing', (event, via) => {
      counters[event.type].inc({ via });
      if (event.type === 'route')
        routes.inc({ outcome: event.degraded ? 'degraded' : event.noMatch ? 'no_match' : 'match' });
    });
    const calls = new Counter(
      metric('calls_total', 'Calls to skills, by any way in.', ['operation', 'status']),
    );
    dispatcher.observers.push((operation, status) => calls.inc({ operation, status }));
    gauge('skills', 'Skills in the catalog.', () => router.catalog.skills.length);
    gauge('pending_requests', 'Requests under way.', pending);
    gauge('resident_memory_bytes', 'Resident memory of the process.', process.memoryUsage.rss);
  }

  countRequest(route: string, status: number, seconds: number): void {
    this.#requests.observe({ route, status }, seconds);
  }

  async response(): Promise<Response> {
    return new Response(await this.#registry.metrics(), {
      headers: { 'content-type': this.#registry.contentType },
    });
  }
}
