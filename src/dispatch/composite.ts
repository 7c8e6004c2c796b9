import type { Skill } from '../catalog/skill.js';
import type { JsonObject } from '../common/json.js';
import type { CallResult } from './call-result.js';
import type { RawCall } from './check.js';
import type { Scope } from './scope.js';

/** As much of the dispatcher as it takes to make calls. */
export interface CallRunner {
  call(call: RawCall & { step: string }, scope: Scope): Promise<CallResult>;
}

/** A skill made of other calls. Each of them is timed, confirmed and done once, so it is not. */
export interface Composite extends Skill {
  orchestrate(
    args: JsonObject,
    step: string,
    scope: Scope,
    dispatcher: CallRunner,
  ): Promise<{ data: unknown; text?: string }>;
}

export const isComposite = (skill: Skill): skill is Composite => 'orchestrate' in skill;
