import { partsOf } from '../application/parts.js';
import { type ChatRequest, chatRequest } from '../chat/contract.js';
import { decisionRequest, dispatchRequest } from '../dispatch/contract.js';
import { settlementRequest } from '../dispatch/settle.js';
import { lessonRequest } from '../quality/teacher.js';
import { routeRequest } from '../routing/contract.js';
import { workflowRequest } from '../workflow/contract.js';
import { streamChat } from './chat-stream.js';
import { RESULTS } from './openapi.js';
import type { Incoming, Route } from './route.js';

function chat({ agent, body, caller, context }: Incoming) {
  const isStreamed =
    (body as ChatRequest | null)?.stream ?? context.req.header('accept') === 'text/event-stream';
  return isStreamed ? streamChat((onEvent) => agent.chat(body, caller, onEvent)) : agent.chat(body, caller);
}

/** Anyone may ask, so it gives no cause: that can hold paths and addresses. */
function health({ agent }: Incoming) {
  const { router } = partsOf(agent);
  const skills = router.catalog.skills.length;
  if (!router.indexer.checkDegraded()) return { status: 'ok', skills };
  return {
    status: 'degraded',
    skills,
    degraded: 'A model is unavailable, so requests that need it are ranked by keywords alone.',
  };
}

export const ROUTES: Route[] = [
  {
    method: 'POST',
    path: '/route',
    summary: 'Shortlist the skills for a request',
    body: routeRequest,
    result: RESULTS.route,
    handle: ({ agent, body, caller }) => agent.route(body, caller),
  },
  {
    method: 'POST',
    path: '/dispatch',
    summary: 'Run one skill',
    body: dispatchRequest,
    result: RESULTS.call,
    handle: ({ agent, body, caller }) => agent.dispatch(body, caller),
  },
  {
    method: 'POST',
    path: '/chat',
    summary: 'Route, ask the LLM, dispatch, and answer',
    body: chatRequest,
    result: RESULTS.chat,
    handle: chat,
  },
  {
    method: 'POST',
    path: '/workflows/:id/run',
    summary: 'Run the workflow of this name',
    body: workflowRequest,
    result: RESULTS.workflow,
    handle: ({ agent, id, body, caller }) => agent.runWorkflow(id, body, caller),
  },
  {
    method: 'POST',
    path: '/settlements',
    summary: 'Say which way a write in doubt went',
    body: settlementRequest,
    handle: ({ agent, body, caller }) => agent.settle(body, caller),
  },
  {
    method: 'GET',
    path: '/approvals',
    summary: 'List the calls that wait for approval',
    handle: async ({ agent, caller }) => ({ approvals: await agent.approvals(caller) }),
  },
  {
    method: 'POST',
    path: '/approvals/:id',
    summary: 'Answer a waiting call, and carry its request on',
    body: decisionRequest,
    result: { anyOf: [RESULTS.call, RESULTS.chat, RESULTS.workflow] },
    handle: ({ agent, id, body, caller }) => agent.decide(id, body, caller),
  },
  {
    method: 'GET',
    path: '/traces',
    summary: 'List the latest requests',
    handle: async ({ agent, caller }) => ({ traces: await agent.traces(caller) }),
  },
  {
    method: 'GET',
    path: '/traces/:id',
    summary: 'Get all that happened in a request',
    handle: ({ agent, id, caller }) => agent.trace(id, caller),
  },
  {
    method: 'POST',
    path: '/feedback',
    summary: 'Add an example to a skill',
    access: 'operator',
    body: lessonRequest,
    handle: ({ agent, body, caller }) => agent.teach(body, caller),
  },
  {
    method: 'GET',
    path: '/feedback',
    summary: 'List the taught examples',
    access: 'operator',
    handle: async ({ agent }) => ({ feedback: await agent.lessons() }),
  },
  {
    method: 'DELETE',
    path: '/feedback/:id',
    summary: 'Forget a taught example',
    access: 'operator',
    handle: ({ agent, id }) => agent.forget(id),
  },
  {
    method: 'GET',
    path: '/misroutes',
    summary: 'List requests that needed the fallback or a correction',
    access: 'operator',
    handle: async ({ agent }) => ({ misroutes: await agent.misroutes() }),
  },
  {
    method: 'GET',
    path: '/lint',
    summary: 'Find what makes skills hard to route to',
    access: 'operator',
    handle: async ({ agent }) => ({ findings: await agent.lint() }),
  },
  {
    method: 'GET',
    path: '/skills',
    summary: 'List the skills that the caller may run',
    handle: ({ agent, caller }) => ({
      skills: agent.skills(caller).map(({ name, description = '' }) => ({ name, description })),
    }),
  },
  {
    method: 'GET',
    path: '/health',
    summary: 'Tell whether it can route',
    access: 'anyone',
    handle: health,
  },
];
