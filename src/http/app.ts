import type { Hono } from 'hono';
import type { Agent } from '../application/agent.js';
import { SkillRouterError } from '../common/errors.js';
import { requireNow } from '../common/package.js';
import { parseBody, readBody } from './body.js';
import { describeError } from './errors.js';
import { Guard, type GuardOptions } from './guard.js';
import { ROUTES } from './routes.js';

export type AppOptions = GuardOptions;

/** The service as a Hono app. Its guards are on its own routes, so it can be mounted in another. */
export function createApp(agent: Agent, options: AppOptions = {}): Hono {
  const app = new (requireNow('hono') as typeof import('hono')).Hono();
  const guard = new Guard(options, agent.local);

  for (const { method, path, open, handle } of ROUTES) {
    app.on(method, path, async (context) => {
      const request = context.req.raw;
      guard.checkSource(request);
      const caller = open ? agent.local : guard.identify(request);
      const body = (method === 'POST' ? parseBody(await readBody(request)) : undefined) as never;
      const answer = await handle({ agent, body, id: context.req.param('id') ?? '', caller, context });
      return answer instanceof Response ? answer : context.json(answer);
    });
  }

  app.notFound(({ req, json }) =>
    json({ error: { code: 'not_found', message: `There is no ${req.method} ${req.path}.` } }, 404),
  );
  app.onError((error, { json }) => {
    if (!(error instanceof SkillRouterError)) agent.parts.log('error', error.message, { stack: error.stack });
    const { status, body } = describeError(error);
    return json(body, status);
  });
  return app;
}
