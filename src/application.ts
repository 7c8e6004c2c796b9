import { existsSync } from 'node:fs';
import { ask, type ChatRequest, type ChatResult, chat, chatRequest, type LlmOptions } from './agent/chat.js';
import type { ToolFormat } from './catalog/tool-definition.js';
import { type Caller, LOCAL } from './common/caller.js';
import { messageOf } from './common/errors.js';
import { toArray } from './common/json.js';
import { packagePath } from './common/package.js';
import { type CallResult, type DispatchRequest, dispatchRequest } from './dispatch/contract.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { examplesFrom, type Feedback, Teacher } from './quality/teacher.js';
import type { RouteRequest, RouteResult } from './routing/contract.js';
import { fallbackSkill } from './routing/fallback.js';
import type { IndexReport } from './routing/indexer.js';
import { createRouter, type Router, type RouterOptions } from './routing/router.js';
import { Database } from './store/database.js';
import { FeedbackStore, type Lesson } from './store/feedback.js';

export interface AgentOptions extends Partial<Omit<RouterOptions, 'examples'>> {
  /** Where the SQLite file is kept. @default '.skill-router' */
  dataDir?: string;
  /** Each field defaults to its `OPENAI_*` variable. */
  llm?: LlmOptions;
}

export interface Agent {
  readonly router: Router;
  route<F extends ToolFormat = 'openai'>(request: RouteRequest<F>): Promise<RouteResult<F>>;
  dispatch(request: DispatchRequest, caller?: Caller): Promise<CallResult>;
  chat(request: ChatRequest, caller?: Caller): Promise<ChatResult>;
  /** Adds an example to a skill, at once and for good. */
  teach(feedback: Feedback, caller?: Caller): Promise<Lesson>;
  lessons(): Promise<Lesson[]>;
  forget(id: string): Promise<Lesson>;
  /** The LLM's answer to one prompt, with no tools. */
  ask(prompt: string): Promise<string>;
  /** Reads the skills again. A failure leaves the old ones in place. */
  reload(): Promise<IndexReport>;
  close(): Promise<void>;
}

export function defaultSkills(): string {
  return existsSync('skills') ? 'skills' : packagePath('skills');
}

/** Wires a configuration into a running application. Every way in goes through this. */
export async function createAgent(options: AgentOptions = {}): Promise<Agent> {
  const { OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_MODEL } = process.env;
  const llm = {
    baseURL: OPENAI_BASE_URL || undefined,
    apiKey: OPENAI_API_KEY,
    model: OPENAI_MODEL,
    ...options.llm,
  };
  const skills = toArray(options.skills ?? defaultSkills());
  const database = new Database(options.dataDir ?? '.skill-router');
  const feedback = new FeedbackStore(database);
  const lessons = await feedback.list().catch((error: unknown) => {
    options.onWarning?.(`Routing without the taught examples for now. ${messageOf(error)}`);
    return [];
  });
  const router = await createRouter({ ...options, skills, examples: examplesFrom(lessons) });
  const teacher = new Teacher(router, feedback, lessons);
  const fallback = fallbackSkill((query) => router.route({ query }));
  const dispatcher = new Dispatcher(
    (name) => (name === fallback.name ? fallback : router.catalog.find(name)),
    database,
  );

  return {
    router,
    route: (request) => router.route(request),
    dispatch: async (request, caller = LOCAL) => dispatcher.dispatch(dispatchRequest.check(request), caller),
    chat: async (request, caller = LOCAL) =>
      chat({ router, dispatcher, llm }, chatRequest.check(request), caller),
    teach: (given, caller = LOCAL) => teacher.teach(given, caller),
    lessons: () => feedback.list(),
    forget: (id) => teacher.forget(id),
    ask: (prompt) => ask(llm, prompt),
    reload: () => router.update(skills),
    async close() {
      await Promise.all([router.close(), teacher.close()]);
      await database.close();
    },
  };
}
