import type { SourcedSkill } from '../catalog/definition.js';
import type { Effect, Skill } from '../catalog/skill.js';
import { type ErrorCode, SkillRouterError } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import { fingerprintOf } from '../dispatch/arguments.js';
import type { CallErrorCode } from '../dispatch/call-result.js';
import type { Composite } from '../dispatch/composite.js';
import { CallFailure, waitingOf } from '../dispatch/contract.js';
import type { Dispatcher } from '../dispatch/dispatcher.js';
import type { Scope } from '../dispatch/scope.js';
import { checkWorkflow, type Use } from './check.js';
import { describeSteps, runWorkflow } from './engine.js';
import type { Workflow } from './format.js';

export type WorkflowSkill = Composite & { workflow: Workflow };

const isWorkflow = (skill: Skill): skill is WorkflowSkill => 'workflow' in skill;

const STRONGEST_FIRST: Effect[] = ['write', 'read'];

/** Checks each workflow among `entries` against the rest, and makes it a skill that runs. */
export function compileWorkflows(
  entries: readonly SourcedSkill[],
  isAwaited: (name: string) => boolean,
): readonly SourcedSkill[] {
  if (!entries.some((entry) => entry.workflow)) return entries;
  const byName = new Map(entries.map((entry) => [entry.skill.name, entry]));
  const compiled = new Map<SourcedSkill, Skill>();
  const used = new Map<string, string[]>();
  const faults: string[] = [];

  function compile(entry: SourcedSkill, callers: string[]): Skill {
    const { skill, workflow: document } = entry;
    const done = compiled.get(entry);
    if (done || !document) return done ?? skill;
    const chain = [...callers, skill.name];
    const find = (name: string) => {
      const other = byName.get(name);
      // A server that is down must not stop the rest from loading. Its steps are checked when it is back.
      if (!other && isAwaited(name))
        return { name, effect: 'read' as const, parameters: { additionalProperties: true } };
      return other && (chain.includes(name) ? other.skill : compile(other, chain));
    };
    const checked = checkWorkflow(document, { find, names: () => [...byName.keys()] });
    faults.push(...checked.faults);
    for (const use of checked.uses.filter(({ skill: { name } }) => chain.includes(name))) {
      faults.push(
        `${document.locate(use.path)}: these workflows form a cycle: ${[...chain, use.skill.name].join(' → ')}.`,
      );
    }
    const result = workflowSkill(skill, document.value as Workflow, checked.uses);
    compiled.set(entry, result);
    used.set(
      skill.name,
      checked.uses.flatMap(({ skill: { name } }) => [name, ...(used.get(name) ?? [])]),
    );
    return result;
  }

  const result = entries.map((entry) =>
    entry.workflow ? { ...entry, skill: compile(entry, []), uses: used.get(entry.skill.name) } : entry,
  );
  if (faults.length > 0) throw new SkillRouterError('invalid_catalog', faults.join('\n'));
  return result;
}

function workflowSkill(definition: Skill, workflow: Workflow, uses: Use[]): WorkflowSkill {
  const skill: WorkflowSkill = {
    ...definition,
    workflow,
    effect: STRONGEST_FIRST.find((effect) => uses.some((use) => use.effect === effect)) ?? 'none',
    permissions: [...new Set(uses.flatMap((use) => use.skill.permissions ?? []))],
    confirm: uses.some((use) => use.skill.confirm),
    async orchestrate(input, prefix, scope, dispatcher) {
      const fingerprint = fingerprintOf(skill, input);
      if ((await scope.remember(`input ${prefix}`, async () => fingerprint)) !== fingerprint) {
        throw new CallFailure(
          'request_conflict',
          'This requestId has already been used with other input.',
          'Use a new requestId.',
        );
      }
      const run = await runWorkflow(workflow, input, { dispatcher, scope, prefix });
      if (!run.error)
        return { data: run.result, text: workflow.result === undefined ? describeSteps(run) : undefined };
      const done = run.steps
        .filter(({ operation, error }) => operation === 'write' && !error)
        .map(({ id }) => id);
      const message =
        run.error.message + (done.length > 0 ? ` These writes were done: ${done.join(', ')}.` : '');
      const waiting = waitingOf(run);
      throw new CallFailure(
        run.error.code,
        message,
        done.length > 0 && !waiting ? 'Do not call it again. Tell the user how far it got.' : run.error.hint,
        { waiting },
      );
    },
  };
  return skill;
}

const REFUSALS: Partial<Record<CallErrorCode, ErrorCode>> = {
  skill_not_found: 'not_found',
  permission_denied: 'forbidden',
};

/** The workflow that a request names, and its input with defaults. Unlike a model's call, a bad request throws. */
export function checkedWorkflow(
  dispatcher: Dispatcher,
  { name, input }: JsonObject,
  scope: Pick<Scope, 'caller' | 'timeZone'>,
) {
  const checked = dispatcher.check({ name: String(name), arguments: input }, scope);
  if (checked instanceof CallFailure)
    throw new SkillRouterError(REFUSALS[checked.code] ?? 'invalid_request', checked.message);
  if (!isWorkflow(checked.skill))
    throw new SkillRouterError('not_found', `"${name}" is a skill, and not a workflow.`);
  return { workflow: checked.skill.workflow, input: checked.args };
}
