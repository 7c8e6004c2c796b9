import type { Expression } from 'jsep';
import { branchesOf, outputSchema, parameterSchema, propertiesOf } from '../catalog/normalise-schema.js';
import type { Effect, Skill } from '../catalog/skill.js';
import type { DataDocument, ValuePath } from '../common/data-file.js';
import { messageOf } from '../common/errors.js';
import { isObject, type JsonObject, toArray } from '../common/json.js';
import { didYouMean } from '../common/text.js';
import { argumentFaults, readArguments } from '../dispatch/arguments.js';
import { effectOf } from '../dispatch/prepare.js';
import { pathsIn } from './expression.js';
import { idOf, type SkillStep, type Workflow, type WorkflowStep, workflowShape } from './format.js';
import { isLiteral, piecesOf, ruleOf, stringsIn } from './template.js';

export interface Skills {
  find(name: string): Skill | undefined;
  names(): string[];
}

/** What a step may read, by name, each with its schema if that is known. */
type Visible = ReadonlyMap<string, JsonObject | undefined>;

export interface Use {
  skill: Skill;
  effect: Effect;
  path: ValuePath;
}

const RESERVED = ['input', 'session'];

/** Finds every mistake that can be found without running, each with its place. */
export function checkWorkflow(
  { value, locate }: DataDocument,
  skills: Skills,
): { faults: string[]; uses: Use[] } {
  const faults = workflowShape.faults(value).map(({ path, message }) => `${locate(path)}: ${message}`);
  const uses: Use[] = [];
  if (faults.length > 0) return { faults, uses };
  const workflow = value as Workflow;
  const ids = new Set<string>();
  const unresolved: [name: string, path: ValuePath, known: string[]][] = [];
  const fault = (path: ValuePath, message: string) => void faults.push(`${locate(path)}: ${message}`);

  function checkExpressions(parse: () => (string | Expression)[], path: ValuePath, visible: Visible): void {
    try {
      for (const [name, ...fields] of parse().flatMap((piece) =>
        typeof piece === 'string' ? [] : pathsIn(piece),
      )) {
        const lack = visible.has(name) && lackOf(visible.get(name), fields, name);
        if (lack) fault(path, lack);
        if (!visible.has(name)) unresolved.push([name, path, [...visible.keys()]]);
      }
    } catch (error) {
      fault(path, `this expression cannot be read: ${messageOf(error)}.`);
    }
  }

  function checkTemplate(template: unknown, path: ValuePath, visible: Visible): void {
    for (const [text, place] of stringsIn(template, path))
      checkExpressions(() => piecesOf(text), place, visible);
  }

  function checkSkillStep(step: SkillStep, path: ValuePath, visible: Visible): Visible {
    const [id, skill, args] = [idOf(step), skills.find(step.skill), step.arguments ?? {}];
    if (ids.has(id) || RESERVED.includes(id))
      fault(path, `the id "${id}" is taken. Give this step an "id" of its own.`);
    ids.add(id);
    checkTemplate(args, [...path, 'arguments'], visible);
    if (skill) {
      uses.push({ skill, path, effect: foreseenEffect(skill, args) });
      for (const { path: place, message } of argumentFaults(skill, args, 'UTC').faults) {
        const [field] = place;
        // What an expression will give is not known yet, but a field's name is.
        const isNamed = field === undefined || Object.hasOwn(propertiesOf(parameterSchema(skill)), field);
        if (!isNamed || isLiteral(args[field]))
          fault([...path, 'arguments', ...place], `${step.skill}: ${message}`);
      }
    } else {
      fault(
        [...path, 'skill'],
        `no skill named "${step.skill}" is available.${didYouMean(step.skill, skills.names())}`,
      );
    }
    const after = new Map(visible).set(id, skill && outputSchema(skill));
    return Array.isArray(step.onError) ? checkSequence(step.onError, [...path, 'onError'], after) : after;
  }

  function checkStep(step: WorkflowStep, path: ValuePath, visible: Visible): Visible {
    if ('skill' in step) return checkSkillStep(step, path, visible);
    if ('steps' in step) return checkSequence(step.steps, [...path, 'steps'], visible);
    if ('if' in step) {
      checkExpressions(() => [ruleOf(step.if)], [...path, 'if'], visible);
      return new Map(
        (['then', 'else'] as const).flatMap((arm) => [
          ...checkSequence(step[arm] ?? [], [...path, arm], visible),
        ]),
      );
    }
    const start = uses.length;
    const after = new Map(
      step.parallel.flatMap((arm, at) => [...checkStep(arm, [...path, 'parallel', at], visible)]),
    );
    for (const use of step.independent ? [] : uses.slice(start).filter(({ effect }) => effect === 'write')) {
      fault(
        use.path,
        `${use.skill.name} may write, so it cannot run in parallel. Put it in sequence, or add "independent: true".`,
      );
    }
    return after;
  }

  function checkSequence(steps: WorkflowStep[], path: ValuePath, visible: Visible): Visible {
    return steps.reduce((soFar, step, at) => checkStep(step, [...path, at], soFar), visible);
  }

  const atStart = new Map([
    ['input', parameterSchema(workflow)],
    ['session', undefined],
  ]);
  checkTemplate(workflow.result, ['result'], checkSequence(workflow.steps, ['steps'], atStart));
  for (const [name, path, known] of unresolved) {
    fault(
      path,
      ids.has(name)
        ? `"${name}" has not run by then: it comes later, or beside this step.`
        : `"${name}" is not input, session or an earlier step.${didYouMean(name, known)}`,
    );
  }
  return { faults, uses };
}

function foreseenEffect(skill: Skill, args: JsonObject): Effect {
  if (typeof skill.effect !== 'function') return skill.effect ?? 'write';
  try {
    return (isLiteral(args) && effectOf(skill, readArguments(skill, args, 'UTC'))) || 'write';
  } catch {
    return 'write';
  }
}

/** Says so if `schema` cannot hold the field. One that lists no fields may hold any. */
function lackOf(
  schema: JsonObject | undefined,
  [field, ...rest]: string[],
  owner: string,
): string | undefined {
  if (!schema || field === undefined || branchesOf(schema).length > 0) return undefined;
  if (toArray(schema.type).includes('array')) {
    if (!/^\d+$/.test(field))
      return `"${owner}" is a list, and has no field "${field}". Use ${owner}[0] or length(${owner}).`;
    return lackOf(isObject(schema.items) ? schema.items : undefined, rest, `${owner}[${field}]`);
  }
  const fields = propertiesOf(schema);
  if (Object.hasOwn(fields, field)) return lackOf(fields[field], rest, `${owner}.${field}`);
  if (schema.additionalProperties || (!schema.properties && owner !== 'input')) return undefined;
  const known = Object.keys(fields);
  return `"${owner}" has no field "${field}".${didYouMean(field, known) || ` It has: ${known.join(', ') || 'none'}.`}`;
}
