import type { Outcome } from './call-result.js';
import type { Checked, RawCall } from './check.js';
import { CallFailure } from './contract.js';

interface Handlers {
  check(call: RawCall): Checked | CallFailure;
  call(call: RawCall): Promise<Outcome>;
  /** Runs the skill's own function, and wraps what it gives. */
  answer(): Promise<Outcome>;
}

/** The skill's `onFailure`, if it gives an answer. A write that may have happened gets none, for a second might double it. */
export async function runOnFailure(
  { skill, args, effect }: Checked,
  failure: CallFailure,
  handlers: Handlers,
): Promise<Outcome | undefined> {
  const { onFailure } = skill;
  if (!onFailure || (effect === 'write' && !failure.details.noEffect)) return undefined;
  if (typeof onFailure !== 'string') return handlers.answer().catch(() => undefined);

  const other = { name: onFailure, arguments: args };
  const checked = handlers.check(other);
  // A read must not turn into a write, and nobody has approved the other skill.
  if (
    checked instanceof CallFailure ||
    checked.skill.confirm ||
    (checked.effect === 'write' && effect !== 'write')
  )
    return undefined;
  const { status, summary, ref, debug, error } = await handlers.call(other);
  // The other write may have happened, so the first one's key must not be freed.
  if (error && checked.effect === 'write')
    throw new CallFailure(
      error.code,
      `${failure.message} Then ${onFailure} failed: ${error.message}`,
      error.hint,
    );
  return error ? undefined : { status, summary, ref, debug };
}
