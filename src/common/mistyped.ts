import { didYouMean } from './text.js';

/** A message for each key of `options` that is not one of `known`, but is near enough to have been meant as one. */
export function mistypedOptions(owner: string, options: object, known: readonly string[]): string[] {
  return Object.entries(options).flatMap(([key, value]) => {
    const advice = value === undefined || known.includes(key) ? '' : didYouMean(key, known);
    return advice ? `${owner} has no option "${key}", so it was ignored.${advice}` : [];
  });
}
