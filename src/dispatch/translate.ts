import type { Choice, RunContext, Skill } from '../catalog/skill.js';
import { type JsonObject, toArray } from '../common/json.js';
import { ellipsis } from '../common/text.js';
import { CallFailure } from './contract.js';

const CHOICES_SHOWN = 20;
const MAX_FAULTS = 20;
/** Each takes a pass over the choices, and perhaps a request. */
const MAX_VALUES = 10_000;

const plain = (text: unknown) => String(text).normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();

/** By code or name, and failing that by a part of a name. In English, a part is whole words. */
function matching(value: unknown, choices: readonly Choice[]): Choice[] {
  const wanted = plain(value);
  const exact = choices.filter(({ code, names }) => [code, ...names].some((name) => plain(name) === wanted));
  if (exact.length > 0 || !wanted) return exact;
  const holds = (name: string) =>
    /\p{sc=Han}/u.test(wanted) ? name.includes(wanted) : ` ${name} `.includes(` ${wanted} `);
  return choices.filter(({ names }) => names.map(plain).some(holds));
}

/** Turns everyday values into the business codes that the skill declares. */
export async function translate(skill: Skill, args: JsonObject, context: RunContext): Promise<JsonObject> {
  const translated = { ...args };
  const faults: { message: string; choices: string[] }[] = [];
  for (const [field, source] of Object.entries(skill.translate ?? {})) {
    const codeOf = async (value: unknown) => {
      const all = (typeof source === 'function' ? await source(String(value), context) : source) ?? [];
      if (faults.length >= MAX_FAULTS) return value;
      const matches = matching(value, all);
      if (matches.length === 1) return matches[0].code;
      const choices = (matches.length > 0 ? matches : all)
        .slice(0, CHOICES_SHOWN)
        .map(({ code, names }) => `${names.join(' / ')} (${code})`);
      const problem = matches.length > 0 ? 'matches several' : 'matches nothing';
      faults.push({
        message: `"${field}": "${ellipsis(String(value), 80)}" ${problem}. Choices: ${choices.join(', ') || 'none'}.`,
        choices,
      });
      return value;
    };
    const given = args[field];
    if (given === undefined || given === null) continue;
    const values = [...new Set(toArray(given))].filter((value) => value !== null);
    if (values.length > MAX_VALUES) {
      faults.push({ message: `"${field}" has more than ${MAX_VALUES} different values.`, choices: [] });
      continue;
    }
    const codes = new Map(
      await Promise.all(values.map(async (value) => [value, await codeOf(value)] as const)),
    );
    translated[field] = Array.isArray(given)
      ? given.map((value) => codes.get(value) ?? value)
      : codes.get(given);
  }
  if (faults.length === 0) return translated;
  throw new CallFailure(
    'invalid_arguments',
    faults.map(({ message }) => message).join(' '),
    'Call again with one of the choices. If it is not clear which is meant, ask the user.',
    { choices: faults.flatMap(({ choices }) => choices) },
  );
}
