import type { Skill } from '../catalog/skill.js';
import type { JsonObject } from '../common/json.js';
import type { Call, Message } from './message.js';
import type { Usage } from './usage.js';

/** All that differs between one LLM protocol and another. Nothing outside `providers` knows a wire shape. */
export interface Provider {
  /** As `llm.api` names it. */
  name: string;
  requests: RequestFormat;
  messages: MessageFormat;
  replies: ReplyFormat;
  client: ClientFormat;
  /** The ways to add a tool without touching `tools`, best first. */
  loadings: readonly Loading[];
  /** The provider's own kind of tool search, for a loop of the user's. */
  nativeSearch?: NativeSearch;
  /** Set if the model's thinking is signed together with all that came before it. */
  signedThinking?: SignedThinking;
}

/** One of a request's tools. A member of a namespace is named `namespace__member`. */
export interface RequestTool {
  name: string;
  description?: unknown;
  parameters?: unknown;
  /** As the client sent it. It is written back with the two fields above. */
  definition: JsonObject;
  /** A function is routed. The provider's own tools, and those that the client defers, stay as they are. */
  kind: 'function' | 'built-in' | 'deferred';
  namespace?: JsonObject;
  /** A member's name within its namespace. */
  shortName?: string;
  /** The message that holds it, if it is not in `tools`. */
  holder?: JsonObject;
}

export interface ProviderRequest {
  model: string;
  system: string;
  messages: JsonObject[];
  tools: RequestTool[];
  /** The tools that `tool_choice` names. */
  chosen: string[];
  /** `tool_choice` demands a call. */
  mustCall: boolean;
  /** What tells this conversation from another with the same messages: its instructions, and its user. */
  context: unknown;
  /** The stored response that this request carries on from. */
  previousId?: string;
  /** The provider will store the response, for a later request to carry on from. */
  isStored?: boolean;
  /** Why a search could not be kept from the client, if it could not. */
  obstacle?: string;
}

/** What a request is to be written with, in place of what it had. */
export interface RequestParts extends Pick<ProviderRequest, 'messages' | 'tools' | 'previousId'> {
  /** Sent along, but kept from the model until they are loaded. */
  deferred?: RequestTool[];
  /** Set if the stored conversation holds tools that may no longer be called: those that may. */
  allowed?: readonly RequestTool[];
  /** The model must answer in words. */
  forbidsCalls?: boolean;
}

/** What a path does: ask the model, read a request without answering it, or name a stored response. */
export type Endpoint = { kind: 'reply' | 'count' | 'other' } | { kind: 'stored'; id: string };

export interface RequestFormat {
  /** The provider's own base URL. */
  home: string;
  /** A header that only this provider's clients send. */
  ownHeader?: string;
  endpointOf(method: string, path: string): Endpoint | undefined;
  read(body: JsonObject): ProviderRequest;
  write(body: JsonObject, parts: RequestParts): JsonObject;
  /** One of our skills, as a tool of a request. */
  define(skill: Skill): RequestTool;
}

export interface MessageFormat {
  /** A reply is a run of items, and not one message. */
  hasItems?: boolean;
  isFromModel(message: JsonObject): boolean;
  callsIn(message: JsonObject): Call[];
  /** Strings that no other reply has, such as signatures. */
  marksIn(message: JsonObject): string[];
  /** All that the model is shown of a message, without what clients change from one request to the next. */
  essenceOf(message: JsonObject): string;
  /** It stands for a stored item, whose text and calls cannot be seen here. */
  isReference?(message: JsonObject): boolean;
  result(callId: string, text: string, isError?: boolean): JsonObject;
  /** Makes one valid history out of runs of messages. */
  join(runs: JsonObject[][]): JsonObject[];
  /** `written`, a message of the model's own, with what the client may have changed in `returned`, its copy. */
  restore(written: JsonObject[], returned: JsonObject[]): JsonObject[];
}

export interface Reply {
  id?: string;
  /** Fit to be sent back in a later request. */
  messages: JsonObject[];
  /** Those that the client must answer. */
  calls: Call[];
  /** `pause` asks to be sent back as it is. Undefined if only the message was given. */
  finish?: 'stop' | 'length' | 'content_filter' | 'pause';
  usage?: Usage;
  /** Fields that a request must have to carry on from it. */
  carried?: JsonObject;
}

export interface ReplyFormat {
  /** Throws if `response` is not a reply. `request` is what it answers, if that is known. */
  read(response: JsonObject, request?: JsonObject): Reply;
  /** The response as the client of `request` gets it: without calls to the fallback. */
  hideSearches(response: JsonObject, request: JsonObject): JsonObject;
  streamReader(): StreamReader;
  streamFilter(request: JsonObject): StreamFilter;
}

/** Joins a stream into the response that it stands for. */
export interface StreamReader {
  /** Gives the text that the event adds, if any. */
  add(event: JsonObject): string | undefined;
  readonly isComplete: boolean;
  response(): JsonObject;
}

/** Makes one stream, with no call to the fallback in it, out of one or more from upstream. */
export interface StreamFilter {
  /** What the client gets of an event now. One that needs no change is given as the same object. */
  pass(event: JsonObject): JsonObject[];
  /** Another stream follows, so this one's closing events are dropped. */
  nextRound(): void;
  /** The closing events. `usage` is that of all rounds, if there were several. */
  end(usage?: JsonObject): JsonObject[];
}

export interface Loading {
  name: string;
  /** Tools that are not loaded yet must be in `tools` all along. */
  defers?: boolean;
  /** Whether this request's model is known to take it. */
  suits(body: JsonObject): boolean;
  setHeaders?(headers: Headers): void;
  /** Whether `add` may follow these messages. `answer` always may. */
  canAdd(body: JsonObject, messages: readonly JsonObject[]): boolean;
  /** Messages that load tools. They depend on nothing else, so that they can be repeated exactly. */
  add(tools: RequestTool[]): JsonObject[];
  /** Messages that answer a search, and load what it found. */
  answer(callId: string, text: string, tools: RequestTool[]): JsonObject[];
}

export interface NativeSearch {
  /** The name that a call to it is read under. */
  name: string;
  /** The search tool and `loaded`, with whatever the provider needs to be sent of the `others`. */
  tools(loaded: RequestTool[], others: () => RequestTool[]): JsonObject[];
  answer(callId: string, text: string, found: RequestTool[]): JsonObject;
}

export interface SignedThinking {
  /** Whether an error says that what came before a thinking block has changed. */
  isMismatch(error: string): boolean;
  /** The request, asking the provider to drop such blocks and go on. */
  allowMismatch(body: JsonObject, headers: Headers): JsonObject;
  without(messages: JsonObject[]): JsonObject[];
}

export interface Connection {
  baseURL?: string;
  apiKey?: string;
}

/** Gives the response, or its events if the body asks for a stream. */
export type Post = (
  body: JsonObject,
  options: { headers: Headers; signal: AbortSignal },
) => Promise<JsonObject | AsyncIterable<JsonObject>>;

/** For when we are the client, as in `/chat`. */
export interface ClientFormat {
  /** How the names of its environment variables start. */
  variablePrefix: string;
  /** Whether another protocol's error says to use this one. */
  isDemandedBy?(error: string): boolean;
  connect(connection: Connection): Promise<Post>;
  /** A request that has no messages yet, but for the system prompt. */
  newRequest(parameters: JsonObject, system: string): JsonObject;
  fromMessage(message: Message): JsonObject[];
  toMessage(reply: Reply): Message;
}
