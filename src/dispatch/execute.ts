import { setTimeout as sleep } from 'node:timers/promises';
import type { RunContext, Skill } from '../catalog/skill.js';
import { isSkillError } from '../catalog/skill-error.js';
import { messageOf } from '../common/errors.js';
import { copyJson, type JsonObject } from '../common/json.js';
import { LONGEST_TIMER_MS } from '../common/timers.js';
import { CallFailure } from './contract.js';
import { REPORT, resultOf } from './result.js';

const DEFAULT_TIMEOUT_MS = 10_000;
const FIRST_RETRY_MS = 100;

export type Surroundings = Omit<RunContext, 'signal'> & { signal?: AbortSignal };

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
  const signal = surroundings.signal
    ? AbortSignal.any([controller.signal, surroundings.signal])
    : controller.signal;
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
    (async () => work({ ...surroundings, signal }))()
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
      return await answerOf(skill, surroundings, (context) =>
        skill.run?.(copyJson(args) as JsonObject, context),
      );
    } catch (error) {
      if (attempt >= retries || surroundings.signal?.aborted || failureOf(error).code === 'invalid_output')
        throw error;
      await sleep(FIRST_RETRY_MS * 2 ** attempt);
    }
  }
}

/** Runs code that answers for a skill, in the skill's time, and gives its result as JSON that fits `output`. */
export function answerOf(
  skill: Skill,
  surroundings: Surroundings,
  work: (context: RunContext) => unknown,
): Promise<unknown> {
  return withinTime(skill, surroundings, async (context) => resultOf(skill, await work(context)));
}
