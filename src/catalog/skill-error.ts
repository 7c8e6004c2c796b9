/**
 * A failure that a skill expects. Its message and hint go to the model, and nothing is logged.
 * @example
 * throw new SkillError('No such order.', { hint: 'Ask for the order number.', noEffect: true });
 */
export class SkillError extends Error {
  override readonly name = 'SkillError';
  readonly hint?: string;
  /** Nothing was changed, so the same write may be tried again. */
  readonly noEffect: boolean;
  /** The write may or may not have happened. */
  readonly outcomeUnknown: boolean;

  constructor(
    message: string,
    options: { hint?: string; noEffect?: boolean; outcomeUnknown?: boolean; cause?: unknown } = {},
  ) {
    super(message, options);
    this.hint = options.hint;
    this.noEffect = options.noEffect ?? false;
    this.outcomeUnknown = options.outcomeUnknown ?? false;
  }
}

/** By name, because a skill may import another copy of this package. */
export function isSkillError(error: unknown): error is SkillError {
  return error instanceof Error && error.name === 'SkillError';
}
