import type { Context } from 'hono';
import type { ChatRequest } from '../agent/contract.js';
import type { Agent } from '../application/agent.js';
import type { Caller } from '../common/caller.js';
import { streamChat } from './chat-stream.js';

interface Incoming {
  agent: Agent;
  /** Unchecked JSON: the agent checks its own input, for every way in. */
  body: never;
  /** The path's parameter. */
  id: string;
  caller: Caller;
  context: Context;
}

export interface Route {
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  /** Who may use it. Left out, any key may. */
  access?: 'anyone' | 'operator';
  /** Returns a `Response`, or a value to send as JSON. */
  handle(request: Incoming): unknown;
}

function chat({ agent, body, caller, context }: Incoming) {
  const isStreamed =
    (body as ChatRequest | null)?.stream ?? context.req.header('accept') === 'text/event-stream';
  return isStreamed ? streamChat((onEvent) => agent.chat(body, caller, onEvent)) : agent.chat(body, caller);
}

export const ROUTES: Route[] = [
  { method: 'POST', path: '/route', handle: ({ agent, body, caller }) => agent.route(body, caller) },
  { method: 'POST', path: '/dispatch', handle: ({ agent, body, caller }) => agent.dispatch(body, caller) },
  { method: 'POST', path: '/chat', handle: chat },
  {
    method: 'POST',
    path: '/workflows/:id/run',
    handle: ({ agent, id, body, caller }) => agent.runWorkflow(id, body, caller),
  },
  { method: 'POST', path: '/settlements', handle: ({ agent, body, caller }) => agent.settle(body, caller) },
  {
    method: 'GET',
    path: '/approvals',
    handle: async ({ agent, caller }) => ({ approvals: await agent.approvals(caller) }),
  },
  {
    method: 'POST',
    path: '/approvals/:id',
    handle: ({ agent, id, body, caller }) => agent.decide(id, body, caller),
  },
  {
    method: 'GET',
    path: '/traces',
    handle: async ({ agent, caller }) => ({ traces: await agent.traces(caller) }),
  },
  { method: 'GET', path: '/traces/:id', handle: ({ agent, id, caller }) => agent.trace(id, caller) },
  { method: 'POST', path: '/feedback', handle: ({ agent, body, caller }) => agent.teach(body, caller) },
  { method: 'GET', path: '/feedback', handle: async ({ agent }) => ({ feedback: await agent.lessons() }) },
  { method: 'DELETE', path: '/feedback/:id', handle: ({ agent, id }) => agent.forget(id) },
  {
    method: 'GET',
    path: '/misroutes',
    access: 'operator',
    handle: async ({ agent }) => ({ misroutes: await agent.misroutes() }),
  },
  {
    method: 'GET',
    path: '/lint',
    access: 'operator',
    handle: async ({ agent }) => ({ findings: await agent.lint() }),
  },
  {
    method: 'GET',
    path: '/skills',
    handle: ({ agent, caller }) => ({
      skills: agent.skills(caller).map(({ name, description = '' }) => ({ name, description })),
    }),
  },
  {
    method: 'GET',
    path: '/health',
    access: 'anyone',
    handle: ({ agent }) => ({ status: 'ok', skills: agent.router.catalog.skills.length }),
  },
];
