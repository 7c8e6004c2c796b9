import type { Catalogs } from '../conversation/catalogs.js';
import type { Dispatcher } from '../dispatch/dispatcher.js';
import type { RoutingEvent } from '../trace/contract.js';
import type { Trace } from '../trace/trace.js';
import type { Llm } from './llm.js';
import type { Conversations } from './session.js';

export interface ChatParts {
  instructions?: string;
  maxSteps?: number;
  catalogs: Catalogs;
  dispatcher: Dispatcher;
  llm: Pick<Llm, 'complete' | 'freedom'>;
  reporter(trace: Trace): (event: RoutingEvent) => void;
  conversations: Conversations;
}
