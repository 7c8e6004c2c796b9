import type { Effect, Skill } from '../catalog/skill.js';
import { mayRun } from '../common/caller.js';
import type { JsonObject } from '../common/json.js';
import { ellipsis } from '../common/text.js';
import { argumentFaults, fingerprintOf, readArguments } from './arguments.js';
import { CallFailure } from './contract.js';
import { failureOf } from './execute.js';
import { parseArguments } from './parse.js';
import { effectOf } from './prepare.js';
import type { Scope } from './scope.js';

/** A call as a model or a client wrote it. */
export interface RawCall {
  name: string;
  arguments?: unknown;
  /** The model hit its token limit while writing the arguments. */
  isCutOff?: boolean;
}

/** A call that has been permitted and validated. */
export interface Checked {
  skill: Skill;
  args: JsonObject;
  effect: Effect;
  /** What its write or its approval is stored under. Other calls have none. */
  fingerprint?: string;
}

/** What a call to `skill` would do, or why it would be refused. Nothing runs. */
export function checkCall(
  skill: Skill | undefined,
  { name, arguments: raw, isCutOff }: RawCall,
  { caller, timeZone }: Pick<Scope, 'caller' | 'timeZone'>,
): Checked | CallFailure {
  if (!skill) {
    return new CallFailure(
      'skill_not_found',
      `No skill is named "${ellipsis(name, 80)}".`,
      'Call one of those in "available", or search with general_fallback.',
    );
  }
  if (!mayRun(caller, skill)) {
    return new CallFailure(
      'permission_denied',
      'The caller lacks a permission that this call needs.',
      'Do not try again. Tell the user that it is not permitted.',
    );
  }
  try {
    const given = parseArguments(raw, isCutOff);
    const args = readArguments(skill, given, timeZone);
    const declared = effectOf(skill, args);
    const effect = declared === 'none' || declared === 'read' ? declared : 'write';
    if (effect !== 'write' && !skill.confirm) return { skill, args, effect };
    // Stored fingerprints have every default filled in, also those that the skill is not sent.
    const whole = skill.omitDefaults
      ? argumentFaults({ ...skill, omitDefaults: false }, given, timeZone).args
      : args;
    return { skill, args, effect, fingerprint: fingerprintOf(skill, whole) };
  } catch (error) {
    return failureOf(error);
  }
}
