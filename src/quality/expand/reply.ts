import type { Skill } from '../../catalog/skill.js';
import { toolName } from '../../catalog/tool-name.js';
import { clip } from '../../common/text.js';
import { languageCode } from './languages.js';

const MAX_EXAMPLES = 8;
const MAX_LENGTH = 300;

const TEXT = String.raw`"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"`;
const LIST = String.raw`(?<list>\[\s*(?:${TEXT}[\s,]*)+\])`;
/** What was asked for, the same without its language, or `"name": NAME, "examples": […]`. */
const AFTER_NAME = String.raw`\s*(?:,\s*"\w+"\s*)?:\s*(?:\{\s*"(?<language>[\w-]+)"\s*:\s*)?${LIST}`;

export interface Answer {
  skill: Skill;
  examples: string[];
  /** As the model named it. */
  language?: string;
}

function examplesIn(list = ''): string[] {
  const texts = (list.match(new RegExp(TEXT, 'gu')) ?? []).map((text): string => JSON.parse(text));
  const lines = texts.map((text) => clip(text.replace(/[\s\p{Cc}]+/gu, ' '), MAX_LENGTH).trim());
  return [...new Set(lines.filter((line) => /[\p{L}\p{N}]/u.test(line)))].slice(0, MAX_EXAMPLES);
}

/** Each skill's list is looked for by itself, so that a reply which is wrapped, broken or cut off gives all that is whole. */
export function answersIn(reply: string, skills: readonly Skill[]): Answer[] {
  // The last, since a model that thinks aloud writes drafts first.
  const find = (pattern: string) => [...reply.matchAll(new RegExp(pattern, 'gu'))].at(-1)?.groups;
  const isBareList = skills.length === 1 && !/"\s*:/.test(reply);
  const answers = skills.map((skill) => {
    const { list, language } = find(isBareList ? LIST : `"${toolName(skill.name)}"${AFTER_NAME}`) ?? {};
    return { skill, examples: examplesIn(list), language: language && languageCode(language) };
  });
  // A request that was given to two skills tells neither apart.
  const isOwn = (example: string) =>
    answers.filter(({ examples }) => examples.includes(example)).length === 1;
  return answers
    .map((answer) => ({ ...answer, examples: answer.examples.filter(isOwn) }))
    .filter(({ examples }) => examples.length > 0);
}
