import type { Hono } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Agent } from '../application.js';
import { LOCAL } from '../common/caller.js';
import { type ErrorCode, SkillRouterError } from '../common/errors.js';
import { requireNow } from '../common/package.js';
import { parseBody, readBody } from './body.js';
import { Guard, type GuardOptions } from './guard.js';
import { ROUTES } from './routes.js';

export type AppOptions = GuardOptions;

const STATUSES: Record<ErrorCode, ContentfulStatusCode> = {
  invalid_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  too_large: 413,
  invalid_catalog: 500,
  invalid_config: 500,
  llm_failed: 502,
  llm_not_configured: 503,
  model_unavailable: 503,
  store_unavailable: 503,
  closed: 503,
};

/** The service as a Hono app. Its guards are on its own routes, so it can be mounted in another. */
export function createApp(agent: Agent, options: AppOptions = {}): Hono {
  const app = new (requireNow('hono') as typeof import('hono')).Hono();
  const guard = new Guard(options);

  for (const { method, path, open, handle } of ROUTES) {
    app.on(method, path, async (context) => {
      const request = context.req.raw;
      guard.checkSource(request);
      const caller = open ? LOCAL : guard.identify(request);
      const body = (method === 'POST' ? parseBody(await readBody(request)) : undefined) as never;
      return context.json(await handle({ agent, body, caller, context }));
    });
  }

  app.notFound(({ req, json }) =>
    json({ error: { code: 'not_found', message: `There is no ${req.method} ${req.path}.` } }, 404),
  );
  app.onError((error, { json }) => {
    if (error instanceof SkillRouterError) {
      return json({ error: { code: error.code, message: error.message } }, STATUSES[error.code]);
    }
    console.error(error);
    return json(
      { error: { code: 'internal', message: 'Something went wrong. The log has the cause.' } },
      500,
    );
  });
  return app;
}
