import { once } from 'node:events';
import { mapValues } from '../common/json.js';
import type { RunContext, Skill } from './skill.js';

type Code<Input, Result> = (input: Input, context: RunContext) => Result;

/** The calls that are running in skill modules, so that no module is closed under one. */
export class RunningCalls {
  readonly #running = new Map<Promise<unknown>, AbortSignal | undefined>();

  /**
   * `skill`, with its calls counted. A call may start well after its skill was looked up, as when it waits for
   * approval, so `successor` gives the version to run if this one's modules have been closed meanwhile.
   */
  watch(skill: Skill, successor: () => Skill | undefined): Skill {
    const counted =
      <Input, Result>(own: Code<Input, Result>, pick: (other: Skill) => unknown): Code<Input, Result> =>
      (input, context) => {
        const next = successor();
        const newer = next && pick(next);
        if (typeof newer === 'function') return newer(input, context);
        const result = own.call(skill, input, context);
        // Code that calls `run` itself may give no context.
        if (result instanceof Promise) this.#add(result, context?.signal);
        return result;
      };
    const { run, onFailure, translate } = skill;
    return {
      ...skill,
      ...(run && { run: counted(run, (other) => other.run) }),
      ...(typeof onFailure === 'function' && { onFailure: counted(onFailure, (other) => other.onFailure) }),
      ...(translate && {
        translate: mapValues(translate, (choices, field) =>
          typeof choices === 'function' ? counted(choices, (other) => other.translate?.[field]) : choices,
        ),
      }),
    };
  }

  get count(): number {
    return this.#running.size;
  }

  /** Resolves when those that are running now have ended. */
  async ended(): Promise<void> {
    await Promise.all(this.#running.keys());
  }

  /** The same, but a call whose time is up is not waited for. */
  async endedOrOverdue(): Promise<void> {
    const waits = [...this.#running].map(([call, signal]) =>
      signal?.aborted ? undefined : Promise.race([call, ...(signal ? [once(signal, 'abort')] : [])]),
    );
    await Promise.all(waits);
  }

  #add(call: Promise<unknown>, signal?: AbortSignal): void {
    const ended: Promise<unknown> = Promise.allSettled([call]).then(() => this.#running.delete(ended));
    this.#running.set(ended, signal);
  }
}
