import { requireNow } from '../common/package.js';
import { stoppedAfter } from './time-limit.js';

const BACKTRACKING_LIMIT_MS = 50;

type Test = (text: string) => boolean;

function linear(source: string): Test {
  const { RE2JS } = requireNow('re2js') as typeof import('re2js');
  const compiled = RE2JS.compile(RE2JS.translateRegExp(source));
  return (text) => compiled.matcher(text).find();
}

function native(source: string): Test {
  let pattern: RegExp;
  try {
    pattern = new RegExp(source, 'u');
  } catch {
    pattern = new RegExp(source);
  }
  return (text) => pattern.test(text);
}

function limited(source: string): Test {
  const test = native(source);
  return (text) =>
    stoppedAfter(BACKTRACKING_LIMIT_MS, `checking a value against the pattern ${source}`, () => test(text));
}

/** Matches with the first engine that can read the pattern. One that none can read checks nothing. */
const firstOf = (engines: ((source: string) => Test)[]) => (source: string) => {
  // ajv tells patterns apart by their text.
  const identity = { toString: () => source };
  for (const engine of engines) {
    try {
      return { test: engine(source), ...identity };
    } catch {}
  }
  return { test: () => true, ...identity };
};

/**
 * A schema's `pattern`, matched so that it cannot stall the process: by RE2, in linear time, or where that lacks
 * the syntax (lookaround, backreferences), by JavaScript under a time limit.
 */
export const safePattern = firstOf([linear, limited]);

/** Many times quicker, for a check that has a time limit of its own. */
export const quickPattern = firstOf([native, linear]);
