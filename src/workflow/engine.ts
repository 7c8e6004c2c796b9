import { allEnded } from '../common/concurrency.js';
import { messageOf } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import type { CallResult, Waiting } from '../dispatch/call-result.js';
import type { CallRunner } from '../dispatch/composite.js';
import { isUnknown, waitingOf } from '../dispatch/contract.js';
import type { Scope } from '../dispatch/scope.js';
import type { WorkflowResult } from './contract.js';
import { evaluate, truth } from './expression.js';
import { idOf, type SkillStep, type Workflow, type WorkflowStep } from './format.js';
import { fill, ruleOf } from './template.js';

type Stop = Pick<WorkflowResult, 'status' | 'error'> & Partial<Waiting>;

/** What a stretch of steps did, and whether the run must stop there. */
interface Stretch {
  steps: WorkflowResult['steps'];
  stop?: Stop;
}

/** Runs a checked workflow. With the same `requestId` and `prefix`, it carries on from the last step that finished. */
export async function runWorkflow(
  workflow: Workflow,
  input: JsonObject,
  { dispatcher, scope, prefix }: { dispatcher: CallRunner; scope: Scope; prefix: string },
): Promise<WorkflowResult> {
  const results = new Map<string, unknown>();
  const errors = new Map<string, string>();
  const context = () => ({
    values: { ...Object.fromEntries(results), input, session: scope.session },
    errors,
  });

  /** A fault in the workflow's own expressions, which no `onError` covers. */
  const broken = (where: string, error: unknown): Stop => ({
    status: 'error',
    error: {
      code: 'invalid_arguments',
      message: `${where}: ${messageOf(error)}.`,
      hint: 'Check the input, or guard the value with exists() or ??.',
    },
  });

  async function runSkill(step: SkillStep): Promise<Stretch> {
    const { skill: name, onError = 'stop' } = step;
    const id = idOf(step);
    const key = prefix ? `${prefix}/${id}` : id;
    let args: unknown;
    try {
      args = fill(step.arguments, context());
    } catch (error) {
      return { steps: [], stop: broken(`The arguments of ${id}`, error) };
    }
    // A failure that the run went past is final too, so that the next run takes the same branch.
    const isFinal = (outcome: CallResult) =>
      !outcome.error || (onError !== 'stop' && !outcome.approvalId && !isUnknown(outcome));
    const outcome = await scope.remember(
      `step ${key}`,
      () => dispatcher.call({ name, arguments: args, step: key }, scope),
      isFinal,
    );
    const steps = [{ id, ...outcome }];
    if (!outcome.error) {
      results.set(id, outcome.debug?.data);
      return { steps };
    }
    if (isFinal(outcome)) {
      errors.set(id, outcome.error.message);
      return Array.isArray(onError) ? runSequence(onError, steps) : { steps };
    }
    const waiting = waitingOf(outcome);
    const status = waiting ? 'waiting' : isUnknown(outcome) ? 'outcome_unknown' : 'error';
    return {
      steps,
      stop: {
        status,
        ...waiting,
        error: { ...outcome.error, message: `Step ${id}: ${outcome.error.message}` },
      },
    };
  }

  async function runStep(step: WorkflowStep): Promise<Stretch> {
    if ('skill' in step) return runSkill(step);
    if ('steps' in step) return runSequence(step.steps);
    if ('parallel' in step) {
      const arms = await allEnded(step.parallel.map(runStep));
      const stops = arms.flatMap(({ stop }) => stop ?? []);
      // Nobody should be asked to approve a step of a run that has failed.
      return {
        steps: arms.flatMap(({ steps }) => steps),
        stop: stops.find(({ status }) => status !== 'waiting') ?? stops[0],
      };
    }
    let isMet: boolean;
    try {
      isMet = truth(evaluate(ruleOf(step.if), context()));
    } catch (error) {
      return { steps: [], stop: broken(`The rule "${step.if}"`, error) };
    }
    return runSequence((isMet ? step.then : step.else) ?? []);
  }

  async function runSequence(sequence: WorkflowStep[], steps: Stretch['steps'] = []): Promise<Stretch> {
    for (const step of sequence) {
      const stretch = await runStep(step);
      steps.push(...stretch.steps);
      if (stretch.stop) return { steps, stop: stretch.stop };
    }
    return { steps };
  }

  const { steps, stop } = await runSequence(workflow.steps);
  const common = {
    steps,
    ...(scope.dryRun && { dryRun: true as const }),
    sessionId: scope.sessionId,
    requestId: scope.requestId,
  };
  if (stop) return { ...stop, ...common };
  try {
    return {
      status: 'ok',
      result: workflow.result === undefined ? Object.fromEntries(results) : fill(workflow.result, context()),
      ...common,
    };
  } catch (error) {
    return { ...broken('The result', error), ...common };
  }
}

/** What the steps came to, last first, because a long account is cut at its end. */
export function describeSteps({ steps }: WorkflowResult): string {
  return steps
    .map(({ id, error, summary }) => `${id}${error ? ' failed' : ''}: ${summary}`)
    .reverse()
    .join('\n');
}
