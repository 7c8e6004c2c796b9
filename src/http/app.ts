import type { Hono } from 'hono';
import type { Agent } from '../application/agent.js';
import { SkillRouterError } from '../common/errors.js';
import { requireNow } from '../common/package.js';
import type { ProxyOptions } from '../proxy/proxy.js';
import { parseBody, readBody } from './body.js';
import { CONSOLE_ROUTES } from './console.js';
import { describeError } from './errors.js';
import { Guard, type GuardOptions } from './guard.js';
import { ROUTES } from './routes.js';

export type AppOptions = GuardOptions & ProxyOptions;

/** Made when first asked for, so that a service that has no use for it never loads it. */
function lazily<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

/** The service as a Hono app. Its guards are on its own routes, so it can be mounted in another. */
export function createApp(agent: Agent, options: AppOptions = {}): Hono {
  const app = new (requireNow('hono') as typeof import('hono')).Hono();
  const guard = new Guard(options, agent.local);

  for (const { method, path, access, handle } of [...ROUTES, ...CONSOLE_ROUTES]) {
    app.on(method, path, async (context) => {
      const request = context.req.raw;
      guard.checkSource(request);
      const caller = access === 'anyone' ? agent.local : guard.identify(request);
      const body = (method === 'POST' ? parseBody(await readBody(request)) : undefined) as never;
      const answer = await handle({ agent, body, id: context.req.param('id') ?? '', caller, context });
      return answer instanceof Response ? answer : context.json(answer);
    });
  }

  const proxy = lazily(
    async () =>
      new (await import('../proxy/proxy.js')).ToolProxy(agent.router.indexer, agent.parts.log, options),
  );
  app.all('/v1/:path{.*}', async ({ req }) => {
    guard.checkSource(req.raw);
    guard.identify(req.raw, { isProxied: true });
    const { pathname } = new URL(req.url);
    return (await proxy()).forward(req.raw, pathname.slice(pathname.indexOf('/v1/') + '/v1'.length));
  });
  app.get('/proxy/stats', async ({ req, json }) => {
    guard.checkSource(req.raw);
    guard.identify(req.raw);
    return json((await proxy()).stats.report());
  });

  const mcpHandlers = new Map<string, (request: Request) => Promise<Response>>();
  app.all('/mcp', async ({ req }) => {
    guard.checkSource(req.raw);
    const caller = guard.identify(req.raw);
    const handler =
      mcpHandlers.get(caller.name) ?? (await import('../mcp/transports.js')).mcpHandler(agent, caller);
    mcpHandlers.set(caller.name, handler);
    return handler(req.raw);
  });

  app.notFound(({ req, json }) =>
    json({ error: { code: 'not_found', message: `There is no ${req.method} ${req.path}.` } }, 404),
  );
  app.onError((error, { json, req }) => {
    if (!(error instanceof SkillRouterError)) agent.parts.log('error', error.message, { stack: error.stack });
    const { status, body } = describeError(error);
    // This makes a browser ask for the key, and send it with all that the console requests.
    const isBrowser = status === 401 && (req.header('accept')?.includes('text/html') ?? false);
    return json(
      body,
      status,
      isBrowser ? { 'www-authenticate': 'Basic realm="skill-router: the key is the password"' } : {},
    );
  });
  return app;
}
