import { setTimeout as sleep } from 'node:timers/promises';
import { outputSchema } from '../catalog/normalise-schema.js';
import type { RunContext, Skill } from '../catalog/skill.js';
import { isSkillError } from '../catalog/skill-error.js';
import { messageOf } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import { CallFailure } from './contract.js';
import { faultsOf } from './validator.js';

const DEFAULT_TIMEOUT_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const FIRST_RETRY_MS = 100;
const REPORT = 'Tell the user that it failed. Do not invent a result.';

export type Surroundings = Omit<RunContext, 'signal'>;

export function failureOf(error: unknown): CallFailure {
  if (error instanceof CallFailure) return error;
  // Some libraries put a stack in the message.
  const message = messageOf(error).replace(/\n\s+at .*/s, '') || 'It failed, and gave no reason.';
  return isSkillError(error)
    ? new CallFailure(
        error.outcomeUnknown ? 'outcome_unknown' : 'skill_execution_failed',
        message,
        error.hint ?? REPORT,
        { noEffect: error.noEffect },
      )
    : new CallFailure('skill_execution_failed', message, REPORT, { cause: error });
}

/** Runs a piece of a skill's code. When its time is up, its signal is aborted and it is no longer waited for. */
export function withinTime<T>(
  skill: Skill,
  surroundings: Surroundings,
  work: (context: RunContext) => T | Promise<T>,
): Promise<T> {
  const limit = Math.min(skill.timeoutMs || DEFAULT_TIMEOUT_MS, LONGEST_TIMER_MS);
  const controller = new AbortController();
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(
        new CallFailure(
          'timeout',
          `${skill.name} did not finish within ${limit} ms.`,
          `Try once more. If that fails: ${REPORT}`,
        ),
      );
      controller.abort(new DOMException('The call’s time is up.', 'TimeoutError'));
    }, limit);
    (async () => work({ ...surroundings, signal: controller.signal }))()
      .then(resolve, (error: unknown) => reject(failureOf(error)))
      .finally(() => clearTimeout(timer));
  });
}

/** Runs a skill, again up to `retries` times if it fails, and gives its result as JSON that fits its `output`. */
export async function execute(
  skill: Skill,
  args: JsonObject,
  surroundings: Surroundings,
  retries: number,
): Promise<unknown> {
  for (let attempt = 0; ; attempt++) {
    try {
      return checkOutput(
        skill,
        await withinTime(skill, surroundings, (context) => skill.run?.(structuredClone(args), context)),
      );
    } catch (error) {
      if (attempt >= retries || failureOf(error).code === 'invalid_output') throw error;
      await sleep(FIRST_RETRY_MS * 2 ** attempt);
    }
  }
}

export function checkOutput(skill: Skill, returned: unknown): unknown {
  const refuse = (problem: string) =>
    new CallFailure(
      'invalid_output',
      `${skill.name} ran, but its result is unusable: ${problem}`,
      `Do not call it again. ${REPORT}`,
    );
  let data: unknown;
  try {
    data = JSON.parse(
      JSON.stringify(returned, (_, value) => (typeof value === 'bigint' ? String(value) : value)) ?? 'null',
    );
  } catch (error) {
    throw refuse(messageOf(error));
  }
  const schema = outputSchema(skill);
  const faults = schema ? faultsOf(schema, data, 'The result') : [];
  if (faults.length > 0)
    throw refuse(
      faults
        .slice(0, 5)
        .map(({ message }) => message)
        .join(' '),
    );
  return data;
}
