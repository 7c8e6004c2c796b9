import type { Context } from 'hono';
import type { Agent } from '../application.js';
import type { Caller } from '../common/caller.js';

export interface Route {
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  /** Answers without a key. */
  open?: boolean;
  /** `body` is unchecked JSON: the agent checks its own input, for every way in. */
  handle(request: { agent: Agent; body: never; caller: Caller; context: Context }): unknown;
}

export const ROUTES: Route[] = [
  { method: 'POST', path: '/route', handle: ({ agent, body }) => agent.route(body) },
  { method: 'POST', path: '/dispatch', handle: ({ agent, body, caller }) => agent.dispatch(body, caller) },
  { method: 'POST', path: '/chat', handle: ({ agent, body, caller }) => agent.chat(body, caller) },
  { method: 'POST', path: '/feedback', handle: ({ agent, body, caller }) => agent.teach(body, caller) },
  { method: 'GET', path: '/feedback', handle: async ({ agent }) => ({ feedback: await agent.lessons() }) },
  {
    method: 'DELETE',
    path: '/feedback/:id',
    handle: ({ agent, context }) => agent.forget(context.req.param('id') ?? ''),
  },
  {
    method: 'GET',
    path: '/skills',
    handle: ({ agent }) => ({
      skills: agent.router.catalog.skills.map(({ name, description = '' }) => ({ name, description })),
    }),
  },
  {
    method: 'GET',
    path: '/health',
    open: true,
    handle: ({ agent }) => ({ status: 'ok', skills: agent.router.catalog.skills.length }),
  },
];
