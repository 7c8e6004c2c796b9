import type { Agent } from './application/agent.js';
import type { AgentOptions } from './application/options.js';

export { type Conversation, type ConversationOptions, createConversation } from './adapters/conversation.js';
export { createToolSearch } from './adapters/tool-search.js';
export type { Agent } from './application/agent.js';
export type { AgentOptions } from './application/options.js';
export type { SkillSource } from './catalog/load.js';
export {
  type Choice,
  defineSkill,
  type Effect,
  type RunContext,
  type Skill,
  type SkillState,
} from './catalog/skill.js';
export { SkillError } from './catalog/skill-error.js';
export { type ToolFormat, toolDefinition } from './catalog/tool-definition.js';
export type { ChatEvent, ChatRequest, ChatResult, LlmOptions } from './chat/contract.js';
export type { Caller } from './common/caller.js';
export { type ErrorCode, SkillRouterError } from './common/errors.js';
export { type Selection, selectTools } from './conversation/select-tools.js';
export type { CallErrorCode, CallResult } from './dispatch/call-result.js';
export type { DispatchRequest, Proposal } from './dispatch/contract.js';
export type { Embedder, Progress } from './embedding/embedder.js';
export type { ModelSource } from './embedding/model.js';
export { type AppOptions, createApp } from './http/app.js';
export type { ApiKey } from './http/guard.js';
export type { Lesson } from './quality/contract.js';
export type { Candidate, Explanation, RouteRequest, RouteResult } from './routing/contract.js';
export { createRouter } from './routing/create-router.js';
export type { Router, RouterOptions } from './routing/router.js';
export type { TraceEvent } from './trace/contract.js';
export type { WorkflowRequest, WorkflowResult } from './workflow/contract.js';

/** The whole application. It is loaded here, on demand, so that a program that only routes never pays for it. */
export async function createAgent(options?: AgentOptions): Promise<Agent> {
  return (await import('./application/wiring.js')).createAgent(options);
}
