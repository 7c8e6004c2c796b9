import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { FromSchema, JSONSchema } from 'json-schema-to-ts';
import type { Caller } from '../common/caller.js';
import type { JsonObject } from '../common/json.js';

/**
 * What a call does to the world. A write is never repeated or retried.
 * @example
 * const effect: Effect = 'read';
 */
export type Effect = 'none' | 'read' | 'write';

/**
 * JSON values kept between calls, private to one skill, session and caller.
 * @example
 * const countVisit = (state: SkillState) => state.update<number>('visits', (count = 0) => count + 1);
 */
export interface SkillState {
  get<T>(key: string): Promise<T | undefined>;
  set(key: string, value: unknown): Promise<void>;
  /** Stores what `change` returns. `change` runs again if another call wrote first, so keep it pure. */
  update<T>(key: string, change: (current: T | undefined) => T): Promise<T>;
}

/**
 * What a skill is told of the request that runs it.
 * @example
 * const run = ({ url }: { url: string }, { signal }: RunContext) => fetch(url, { signal });
 */
export interface RunContext {
  sessionId: string;
  requestId: string;
  caller: Caller;
  /** The user's, as an IANA name. */
  timeZone: string;
  /** What the request said of its session: user, project, settings. */
  session: Readonly<JsonObject>;
  /** A private folder for files. */
  dataDir: string;
  state: SkillState;
  /** Aborted when the call's time is up, or when the request of a read is aborted. */
  signal: AbortSignal;
}

/**
 * A business code, and what people call it.
 * @example
 * const north: Choice = { code: 'R1', names: ['North', '华北'] };
 */
export interface Choice {
  code: string | number;
  names: readonly string[];
}

/**
 * A tool's definition, and the code that runs it, if it is run here.
 * @example
 * const skill: Skill = { name: 'get_time', description: 'Tells the time.', effect: 'read', run: () => Date() };
 */
export interface Skill<Args = JsonObject, Data = unknown> {
  name: string;
  /** What it does, when to use it, when not to, and what it returns. */
  description?: string;
  /** More text to find it by, such as a manual. Indexed as keywords, and never sent to the model. */
  background?: string;
  /** Requests that should reach this skill. Indexed, and never sent to the model. */
  examples?: readonly string[];
  /** Requests that sound like this skill but belong elsewhere. */
  notFor?: readonly string[];
  /** Skills that are offered whenever this one is. */
  requires?: readonly string[];
  /** It is in `tools` on every step, whatever was asked. */
  always?: boolean;
  /** JSON Schema of the arguments. `defineSkill` takes a Zod, Valibot or ArkType schema too, here and for `output`. */
  parameters?: JsonObject;
  /** JSON Schema of what `run` returns. */
  output?: JsonObject;
  /** @default 'write' */
  effect?: Effect | ((args: Args) => Effect);
  /** A call waits for a person's approval. */
  confirm?: boolean;
  /** The caller needs every one of these. */
  permissions?: readonly string[];
  /** @default 10_000 */
  timeoutMs?: number;
  /** How many more times a read that fails is tried. A write never is. @default 0 */
  retries?: number;
  /** When `run` fails: another skill to call with the same arguments, or a function that gives a lesser answer. */
  onFailure?: string | ((args: Args, context: RunContext) => unknown);
  /** For fields that take an everyday value, the choices whose `code` `run` gets in its place. */
  translate?: Record<
    string,
    | readonly Choice[]
    | ((value: string, context: RunContext) => readonly Choice[] | Promise<readonly Choice[]>)
  >;
  /** A model may mean the same write twice in a row, as with a click. */
  repeatable?: boolean;
  /** An optional field that the model left out stays out, though its schema has a `default`. */
  omitDefaults?: boolean;
  /** How many characters of a result the model reads at a time. @default 500 */
  summaryLimit?: number;
  /** What a dry run returns. */
  mock?: unknown;
  run?(args: Args, context: RunContext): Data | Promise<Data>;
  /** What the model reads in place of the data's JSON. */
  summarize?(data: Data): string;
}

/**
 * A JSON Schema, or a Zod, Valibot or ArkType schema.
 * @example
 * const schema: AnySchema = { type: 'object', properties: { city: { type: 'string' } } };
 */
export type AnySchema = JsonObject | StandardSchemaV1;
type SaysOfFields = { [Keyword in FieldKeyword]: Record<Keyword, unknown> }[FieldKeyword];
type FieldKeyword = 'properties' | 'patternProperties' | 'required' | '$ref' | 'allOf' | 'anyOf' | 'oneOf';

/**
 * The type of the arguments that a schema allows.
 * @example
 * const schema = { type: 'object', properties: { city: { type: 'string' } } } as const;
 * const args: ArgsOf<typeof schema> = { city: 'Oslo' };
 */
export type ArgsOf<Schema> = Schema extends StandardSchemaV1
  ? StandardSchemaV1.InferOutput<Schema>
  : Schema extends JSONSchema
    ? FromSchema<Schema extends { additionalProperties: unknown } ? Schema : AsDispatched<Schema>>
    : JsonObject;
/** Undeclared arguments are refused, so the type has none, unless the schema says nothing of its fields. */
type AsDispatched<Schema extends JSONSchema> = Schema extends SaysOfFields
  ? Schema & { additionalProperties: false }
  : Schema;

/** TypeScript reads `{ status: 'ok' }` in a generic call as any string, so only the check at run time tells choices apart. */
type Widened<T> = T extends string | number | boolean
  ? ReturnType<T['valueOf']>
  : T extends readonly (infer Item)[]
    ? readonly Widened<Item>[]
    : T extends JsonObject
      ? { [Key in keyof T]: Widened<T[Key]> }
      : T;

/**
 * What `run` may return: the input of its `output` schema, or else any `Data`.
 * @example
 * const count: Returned<JsonObject, number> = Promise.resolve(3);
 */
export type Returned<Output, Data> = Output extends StandardSchemaV1
  ? Widened<StandardSchemaV1.InferInput<Output>> | Promise<Widened<StandardSchemaV1.InferInput<Output>>>
  : Data | Promise<Data>;

/**
 * What `summarize` is given: the output of the `output` schema, or else what `run` returned.
 * @example
 * const summarize = (count: Summarized<JsonObject, number>) => `${count} rows.`;
 */
export type Summarized<Output, Data> = Output extends StandardSchemaV1
  ? StandardSchemaV1.InferOutput<Output>
  : Data;

/**
 * Declares a skill. The type of `args` follows from `parameters`, and that of `summarize`'s data from `run`, or from
 * `output` if that is a Standard Schema.
 * @example
 * const greet = defineSkill({
 *   name: 'greet',
 *   parameters: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
 *   run: ({ name }) => `Hello, ${name}.`,
 * });
 */
export function defineSkill<
  const Schema extends AnySchema = { type: 'object'; additionalProperties: false },
  Data = unknown,
  Output extends AnySchema = JsonObject,
>(
  skill: Omit<Skill<NoInfer<ArgsOf<Schema>>>, 'parameters' | 'output' | 'run' | 'summarize'> & {
    parameters?: Schema;
    output?: Output;
    run?(args: NoInfer<ArgsOf<Schema>>, context: RunContext): Returned<Output, Data>;
    summarize?(data: NoInfer<Summarized<Output, Data>>): string;
  },
): Skill {
  return skill as Skill;
}

export const FALLBACK_NAME = 'general_fallback';
export const READER_NAME = 'read_more_of_result';
