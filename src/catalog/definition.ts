import type { DataDocument } from '../common/data-file.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { fitsDepth, isObject, type JsonObject, MAX_DEPTH } from '../common/json.js';
import { didYouMean } from '../common/text.js';
import { FALLBACK_NAME, READER_NAME, type Skill } from './skill.js';
import { isStandardSchema, jsonSchemaOf } from './standard-schema.js';

/** A skill and where it was declared, for messages. Finding a line costs a parse, so it is left until asked for. */
export interface SourcedSkill {
  skill: Skill;
  source(): string;
  /** The file that it is from, if it is a workflow. */
  workflow?: DataDocument;
  /** The skills that such a workflow calls, however indirectly. */
  uses?: string[];
  /** It is a SKILL.md. */
  isDocument?: boolean;
}

const MAX_NAME_LENGTH = 1024;
const MAX_SCHEMA_LENGTH = 1_000_000;

type Rule = [expected: string, holds: (value: unknown) => boolean];

const isText = (value: unknown) => typeof value === 'string';
const isFunction = (value: unknown) => typeof value === 'function';
const texts: Rule = ['a list of strings', (value) => Array.isArray(value) && value.every(isText)];
const callback: Rule = ['a function', isFunction];
const flag: Rule = ['true or false', (value) => typeof value === 'boolean'];
const count: Rule = ['a whole number', (value) => Number.isInteger(value) && Number(value) >= 0];
const schema: Rule = [
  `a JSON Schema object or a Standard Schema, nested at most ${MAX_DEPTH} deep and of at most ${MAX_SCHEMA_LENGTH} characters`,
  (value) =>
    isObject(value) && fitsDepth(value, MAX_DEPTH) && JSON.stringify(value).length <= MAX_SCHEMA_LENGTH,
];

const RULES: Record<Exclude<keyof Skill, 'name'>, Rule> = {
  description: ['a string', isText],
  background: ['a string', isText],
  examples: texts,
  notFor: texts,
  requires: texts,
  permissions: texts,
  parameters: schema,
  output: schema,
  effect: [
    '"none", "read", "write" or a function',
    (value) => isFunction(value) || value === 'none' || value === 'read' || value === 'write',
  ],
  always: flag,
  confirm: flag,
  repeatable: flag,
  omitDefaults: flag,
  retries: count,
  summaryLimit: count,
  translate: [
    'an object that gives each field a list of choices, or a function',
    (value) =>
      isObject(value) && Object.values(value).every((source) => Array.isArray(source) || isFunction(source)),
  ],
  onFailure: ['the name of a skill, or a function', (value) => isText(value) || isFunction(value)],
  timeoutMs: count,
  mock: ['any value', () => true],
  run: callback,
  summarize: callback,
};
const FIELDS = Object.keys(RULES) as (keyof typeof RULES)[];

/** Reads a skill, or a tool definition in OpenAI (Chat or Responses), Anthropic or MCP shape. */
export function readDefinition(value: unknown, source: () => string): SourcedSkill {
  const refuse = (problem: string) => new SkillRouterError('invalid_catalog', `${source()}: ${problem}`);
  if (!isObject(value)) throw refuse('expected a skill or a tool definition: an object with a "name".');

  const given = isObject(value.function) ? { ...value, ...value.function } : value;
  const { name } = given;
  if (typeof name !== 'string' || !name.trim() || name.length > MAX_NAME_LENGTH) {
    throw refuse(`a skill needs a "name": a string of 1 to ${MAX_NAME_LENGTH} characters.`);
  }
  if (name === FALLBACK_NAME || name === READER_NAME)
    throw refuse(`"${name}" is the router's own tool. Rename this skill.`);

  const aliased: JsonObject = {
    parameters: given.inputSchema ?? given.input_schema,
    output: given.outputSchema,
    effect: isObject(given.annotations) && given.annotations.readOnlyHint === true ? 'read' : undefined,
  };
  const skill: Skill & JsonObject = { name };
  for (const field of FIELDS) {
    let fieldValue = given[field] ?? aliased[field];
    if (fieldValue === undefined || fieldValue === null) continue;
    try {
      if (RULES[field] === schema && isStandardSchema(fieldValue))
        fieldValue = jsonSchemaOf(fieldValue, field === 'output' ? 'output' : 'input');
    } catch (error) {
      throw refuse(
        `skill "${name}": "${field}" cannot be shown to a model as JSON Schema. ${messageOf(error)}`,
      );
    }
    const [expected, holds] = RULES[field];
    if (!holds(fieldValue)) throw refuse(`skill "${name}": "${field}" must be ${expected}.`);
    skill[field as string] = fieldValue;
  }

  // Providers add fields freely, but in a skill that runs, a mistyped `confirm` would drop a safeguard.
  for (const key of skill.run ? Object.keys(given) : []) {
    const advice = key in RULES ? '' : didYouMean(key, FIELDS);
    if (advice) throw refuse(`skill "${name}" has an unknown field "${key}".${advice}`);
  }
  return { skill, source };
}
