import type { Skill } from '../catalog/skill.js';
import { hashOf } from '../common/hash.js';
import { isObject } from '../common/json.js';
import { clip } from '../common/text.js';
import { inWords, termsOf } from './terms.js';

export const FIELDS = ['name', 'description', 'parameters', 'examples'] as const;
export type Field = (typeof FIELDS)[number];

/** A text with a vector of its own, which is filed under `key`. */
export interface Passage {
  kind: 'summary' | 'example' | 'exclusion';
  text: string;
  /** Embedded apart and blended in, so that a long text does not drown it. */
  heading?: string;
  key: string;
}

/** A skill as search sees it. */
export interface SkillDocument {
  skill: Skill;
  terms: Record<Field, readonly string[]>;
  /** The summary comes first. */
  passages: Passage[];
}

/** More than the encoder reads. */
const MAX_PASSAGE_LENGTH = 1200;
const SUMMARY_LENGTH = 500;
const ARGUMENT_LENGTH = 80;
const MAX_FIELD_LENGTH = 100_000;

export function documentOf(skill: Skill, moreExamples: readonly string[] = []): SkillDocument {
  const { name, description = '', notFor = [] } = skill;
  const examples = [...new Set([...(skill.examples ?? []), ...moreExamples])];
  const terms = (text: string) => termsOf(clip(text, MAX_FIELD_LENGTH));
  return {
    skill,
    terms: {
      name: terms(name),
      description: terms(description),
      parameters: terms([...parameterTexts(skill.parameters), skill.background ?? ''].join(' ')),
      examples: terms(examples.join(' ')),
    },
    passages: [
      passage('summary', summaryOf(skill), inWords(name) || name),
      ...examples.map((example) => passage('example', example)),
      ...notFor.map((request) => passage('exclusion', request)),
    ],
  };
}

/** Arguments fill out a short description. */
function summaryOf({ name, description = '', parameters }: Skill): string {
  const opening = `${inWords(name)}: ${description} `;
  const fields = Object.entries(isObject(parameters?.properties) ? parameters.properties : {}).map(
    ([field, schema]) =>
      `${inWords(field)} ${clip(String((isObject(schema) && schema.description) || ''), ARGUMENT_LENGTH)}`,
  );
  return opening + clip(fields.join(', '), Math.max(0, SUMMARY_LENGTH - opening.length));
}

function passage(kind: Passage['kind'], fullText: string, heading?: string): Passage {
  const text = clip(fullText, MAX_PASSAGE_LENGTH);
  return { kind, text, heading, key: hashOf(`${heading ?? ''}\n${text}`) };
}

/** The names, descriptions and choices of the arguments, at any depth. */
function parameterTexts(schema: unknown): string[] {
  if (Array.isArray(schema)) return schema.flatMap(parameterTexts);
  if (!isObject(schema)) return [];
  return Object.entries(schema).flatMap(([keyword, value]) => {
    if (keyword === 'description' || keyword === 'enum')
      return [value].flat().filter((v) => typeof v === 'string');
    if (keyword !== 'properties' || !isObject(value)) return parameterTexts(value);
    return Object.entries(value).flatMap(([name, field]) => [name, ...parameterTexts(field)]);
  });
}
