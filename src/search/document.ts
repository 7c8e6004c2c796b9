import type { Skill } from '../catalog/skill.js';
import { hashOf } from '../common/hash.js';
import { isObject } from '../common/json.js';
import { clip } from '../common/text.js';
import { inWords, termsOf } from './terms.js';

export const FIELDS = ['name', 'description', 'parameters', 'examples'] as const;
export type Field = (typeof FIELDS)[number];

/** A text with a vector of its own, which is filed under `key`. */
export interface Passage {
  kind: 'summary' | 'example';
  text: string;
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
const MAX_FIELD_LENGTH = 100_000;

export function documentOf(skill: Skill): SkillDocument {
  const { name, description = '', examples = [] } = skill;
  const terms = (text: string) => termsOf(clip(text, MAX_FIELD_LENGTH));
  return {
    skill,
    terms: {
      name: terms(name),
      description: terms(description),
      parameters: terms(parameterTexts(skill.parameters).join(' ')),
      examples: terms(examples.join(' ')),
    },
    passages: [
      passage('summary', `${inWords(name)}: ${description}`),
      ...examples.map((example) => passage('example', example)),
    ],
  };
}

function passage(kind: Passage['kind'], fullText: string): Passage {
  const text = clip(fullText, MAX_PASSAGE_LENGTH);
  return { kind, text, key: hashOf(text) };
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
