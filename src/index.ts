import type { Agent } from './application/agent.js';
import type { AgentOptions } from './application/options.js';

export { type Conversation, type ConversationOptions, createConversation } from './adapters/conversation.js';
export type { MessageFormat, ResultMessages } from './adapters/formats.js';
export type { AdapterOptions, Closable } from './adapters/options.js';
export { createToolSearch, type NativeToolSearch } from './adapters/tool-search.js';
export type { Agent } from './application/agent.js';
export type { AgentOptions } from './application/options.js';
export type { SkillCatalog } from './catalog/catalog.js';
export type { SkillSource } from './catalog/load.js';
export type { NamedTool, ObjectSchema } from './catalog/portable-tool.js';
export {
  type AnySchema,
  type ArgsOf,
  type Choice,
  defineSkill,
  type Effect,
  type Returned,
  type RunContext,
  type Skill,
  type SkillState,
  type Summarized,
} from './catalog/skill.js';
export { SkillError } from './catalog/skill-error.js';
export type { ChatEvent, ChatRequest, ChatResult, LlmOptions } from './chat/contract.js';
export type { Caller } from './common/caller.js';
export { type ErrorCode, SkillRouterError } from './common/errors.js';
export type { JsonObject } from './common/json.js';
export type { LogLevel } from './common/log.js';
export { type Selected, type Selection, selectTools } from './conversation/select-tools.js';
export type { CallError, CallErrorCode, CallResult, Outcome, Waiting } from './dispatch/call-result.js';
export type { Approve, DispatchRequest, Proposal, RequestOptions, Settlement } from './dispatch/contract.js';
export type { Embedder, Progress, RequestEmbedding } from './embedding/embedder.js';
export type { ModelSource } from './embedding/model.js';
export type { EmbeddingEndpoint } from './embedding/remote-embedder.js';
export { type AppOptions, createApp } from './http/app.js';
export type { ApiKey, GuardOptions } from './http/guard.js';
export { type ToolFormat, type ToolShapes, toolDefinition } from './providers/tool-definition.js';
export type { Usage } from './providers/usage.js';
export type { ProxyOptions } from './proxy/options.js';
export type { Feedback, Finding, Lesson, Misroute } from './quality/contract.js';
export type { Candidate, Explanation, RouteRequest, RouteResult } from './routing/contract.js';
export { createRouter } from './routing/create-router.js';
export type { IndexOptions, IndexReport, Router, RouterOptions } from './routing/router.js';
export type {
  CallEvent,
  Difference,
  Origin,
  ReplayResult,
  RoutingEvent,
  TraceEntry,
  TraceEvent,
} from './trace/contract.js';
export type { WorkflowRequest, WorkflowResult } from './workflow/contract.js';
export type { SkillStep, Workflow, WorkflowStep } from './workflow/format.js';

/**
 * The whole application. It is loaded here, on demand, so that a program that only routes never pays for it.
 * @example
 * const agent = await createAgent({ skills: 'skills' });
 */
export async function createAgent(options?: AgentOptions): Promise<Agent> {
  return (await import('./application/wiring.js')).createAgent(options);
}
