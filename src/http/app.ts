import type { Context, Hono } from 'hono';
import type { Agent } from '../application/agent.js';
import { partsOf } from '../application/parts.js';
import { SkillRouterError } from '../common/errors.js';
import { requireNow } from '../common/package.js';
import type { ProxyOptions } from '../proxy/options.js';
import { parseBody, readBody } from './body.js';
import { CONSOLE_ROUTES } from './console.js';
import { describeError } from './errors.js';
import { Guard, type GuardOptions } from './guard.js';
import { Metrics } from './metrics.js';
import { whenSent } from './pending.js';
import type { Route } from './route.js';
import { ROUTES } from './routes.js';
import { serviceRoutes } from './service-routes.js';

/**
 * What `createApp` takes.
 * @example
 * const options: AppOptions = { apiKey: process.env.ROUTER_KEY, maxPending: 200 };
 */
export interface AppOptions extends GuardOptions, ProxyOptions {
  /** With this many requests under way, the next gets a 503. @default 1000 */
  maxPending?: number;
}

/** The Node adapter replaces the global with a quicker subclass. */
const NativeResponse = Response;

/**
 * The service as a Hono app. Its guards are on its own routes, so it can be mounted in another.
 * @example
 * const response = await createApp(agent).request('/health');
 */
export function createApp(agent: Agent, options: AppOptions = {}): Hono {
  const { maxPending = 1000 } = options;
  const parts = partsOf(agent);
  const app = new (requireNow('hono') as typeof import('hono')).Hono();
  const guard = new Guard(options, agent.local);
  let open = 0;
  // The asking request is among them. A chat or a write goes on after its client has gone.
  const pending = () => Math.max(open, parts.inFlight.size + 1);
  const metrics = new Metrics(parts, pending);

  async function answer({ access = 'key', body: shape, handle }: Route, context: Context): Promise<Response> {
    const request = context.req.raw;
    const caller = guard.admit(request, access);
    if (pending() > maxPending && access !== 'anyone')
      throw new SkillRouterError('overloaded', 'Too many requests are under way.');
    const id = context.req.param('id') ?? '';
    if (/\p{Cc}/u.test(id)) throw new SkillRouterError('not_found', 'No id holds a control character.');
    const body = (shape && parseBody(await readBody(request))) as never;
    const result = await handle({ agent, body, id, caller, context });
    return result instanceof NativeResponse ? result : context.json(result);
  }

  function refuse(error: unknown, { access }: Route, { json, req }: Context): Response {
    if (!(error instanceof SkillRouterError))
      parts.log('error', String(error), { stack: (error as Error).stack });
    const { status, body } = describeError(error);
    // This makes a browser ask for the key, and send it with all that the console requests.
    const asksForKey = status === 401 && req.header('accept')?.includes('text/html');
    return json(body, status, {
      ...(asksForKey && { 'www-authenticate': 'Basic realm="skill-router: the key is the password"' }),
      ...(access === 'proxied' && { 'x-skill-router': `refused; ${body.error.code}` }),
      ...(status === 503 && { 'retry-after': '1' }),
    });
  }

  const routes = [...ROUTES, ...CONSOLE_ROUTES, ...serviceRoutes(agent, options, metrics)];
  for (const route of routes) {
    app.on(route.method, route.path, async (context) => {
      const started = performance.now();
      open++;
      const response = await answer(route, context).catch((error: unknown) => refuse(error, route, context));
      metrics.countRequest(route.path, response.status, (performance.now() - started) / 1000);
      return whenSent(response, context.req.raw, () => open--);
    });
  }
  app.notFound(({ req, json }) =>
    json({ error: { code: 'not_found', message: `There is no ${req.method} ${req.path}.` } }, 404),
  );
  return app;
}
