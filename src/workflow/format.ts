import type { JsonObject } from '../common/json.js';
import { objectSchema, Shape } from '../common/shape.js';

/**
 * A workflow's step that calls a skill.
 * @example
 * const step: SkillStep = { skill: 'query_sales', id: 'sales', onError: 'continue' };
 */
export interface SkillStep {
  skill: string;
  id?: string;
  arguments?: JsonObject;
  onError?: 'stop' | 'continue' | WorkflowStep[];
}

/**
 * A call, a branch, or several steps side by side or in turn.
 * @example
 * const step: WorkflowStep = { parallel: [{ skill: 'query_sales' }, { skill: 'query_inventory' }] };
 */
export type WorkflowStep =
  | SkillStep
  | { if: string; then: WorkflowStep[]; else?: WorkflowStep[] }
  | { parallel: WorkflowStep[]; independent?: boolean }
  | { steps: WorkflowStep[] };

/**
 * Steps, as a workflow file or a plan has them.
 * @example
 * const workflow: Workflow = { name: 'check_stock', steps: [{ skill: 'query_inventory' }] };
 */
export interface Workflow {
  name?: string;
  description?: string;
  parameters?: JsonObject;
  steps: WorkflowStep[];
  result?: unknown;
}

export const idOf = (step: SkillStep) => step.id ?? step.skill;

const text = (description: string) => ({ type: 'string', minLength: 1, description });
const texts = (description: string) => ({ type: 'array', items: { type: 'string' }, description });
const steps = (description: string) => ({ $ref: '#/definitions/steps', description });

/** Each kind of step, under the field that marks it. Anything else is read as a skill's. */
const KINDS = {
  if: objectSchema(
    {
      if: text('An expression that is true or false.'),
      // biome-ignore lint/suspicious/noThenProperty: this is data, and is never awaited.
      then: steps('If it is true.'),
      else: steps('If it is false.'),
    },
    ['then'],
  ),
  parallel: objectSchema({
    parallel: steps('Run at the same time.'),
    independent: { type: 'boolean', description: 'These may be writes, for none affects another.' },
  }),
  steps: objectSchema({ steps: steps('A sequence, as one arm of a parallel step.') }),
};

const skillStep = objectSchema(
  {
    skill: text('The skill or workflow to call.'),
    id: { ...text('The name of its result. Left out, the skill’s.'), pattern: '^[A-Za-z_]\\w*$' },
    arguments: { type: 'object', description: 'Values, which may hold expressions.' },
    onError: choose(
      { type: 'string' },
      { enum: ['stop', 'continue'] },
      steps('Run in its place if it fails.'),
    ),
  },
  ['skill'],
);

/** Unlike `oneOf`, this reports only the faults of the kind that was meant. */
function choose(condition: JsonObject, whenMet: JsonObject, otherwise: JsonObject): JsonObject {
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword.
  return { if: condition, then: whenMet, else: otherwise };
}

export const workflowShape = new Shape<Workflow>('The workflow', {
  title: 'A skill-router workflow',
  ...objectSchema(
    {
      $schema: { type: 'string' },
      name: text('As a skill’s.'),
      description: text('What it does, when to use it, when not to, and what it returns.'),
      examples: texts('Requests that should reach it.'),
      notFor: texts('Requests that belong elsewhere.'),
      parameters: { type: 'object', description: 'JSON Schema of its input.' },
      steps: steps('Run in order.'),
      result: { description: 'What it returns. Left out, each step’s result under its id.' },
    },
    ['steps'],
  ),
  definitions: {
    steps: {
      type: 'array',
      minItems: 1,
      maxItems: 200,
      items: Object.entries(KINDS).reduce(
        (rest, [mark, kind]) => choose({ type: 'object', required: [mark] }, kind, rest),
        skillStep,
      ),
    },
  },
});
