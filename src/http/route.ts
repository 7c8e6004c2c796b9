import type { Context } from 'hono';
import type { Agent } from '../application/agent.js';
import type { Caller } from '../common/caller.js';
import type { JsonObject } from '../common/json.js';
import type { Shape } from '../common/shape.js';
import type { Access } from './guard.js';

export interface Incoming {
  agent: Agent;
  /** Unchecked JSON: the agent checks its own input, for every way in. */
  body: never;
  /** The path's parameter. */
  id: string;
  caller: Caller;
  context: Context;
}

export interface Route {
  method: 'GET' | 'POST' | 'DELETE' | 'ALL';
  path: string;
  summary?: string;
  /** @default 'key' */
  access?: Access;
  body?: Shape<unknown>;
  result?: JsonObject;
  /** Returns a `Response`, or a value to send as JSON. */
  handle(request: Incoming): unknown;
}
