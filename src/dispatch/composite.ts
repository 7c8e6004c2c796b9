import type { Skill } from '../catalog/skill.js';
import type { JsonObject } from '../common/json.js';
import type { Dispatcher } from './dispatcher.js';
import type { Scope } from './scope.js';

/** A skill made of other calls. Each of them is timed, confirmed and done once, so it is not. */
export interface Composite extends Skill {
  orchestrate(
    args: JsonObject,
    step: string,
    scope: Scope,
    dispatcher: Dispatcher,
  ): Promise<{ data: unknown; text?: string }>;
}

export const isComposite = (skill: Skill): skill is Composite => 'orchestrate' in skill;
