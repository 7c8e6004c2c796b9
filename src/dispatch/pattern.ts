import { runInNewContext } from 'node:vm';
import { requireNow } from '../common/package.js';

const BACKTRACKING_LIMIT_MS = 50;

/**
 * A schema's `pattern`, matched so that it cannot stall the process: by RE2, in linear time, or where that lacks
 * the syntax (lookaround, backreferences), by JavaScript under a time limit. One that neither can read checks nothing.
 */
export function safePattern(source: string): { test(text: string): boolean; toString(): string } {
  const { RE2JS } = requireNow('re2js') as typeof import('re2js');
  const engines = [
    () => {
      const compiled = RE2JS.compile(RE2JS.translateRegExp(source));
      return (text: string) => compiled.matcher(text).find();
    },
    () => withinLimit(new RegExp(source, 'u')),
    () => withinLimit(new RegExp(source)),
  ];
  // ajv tells patterns apart by their text.
  const identity = { toString: () => source };
  for (const engine of engines) {
    try {
      return { test: engine(), ...identity };
    } catch {}
  }
  return { test: () => true, ...identity };
}

function withinLimit(pattern: RegExp): (text: string) => boolean {
  return (text) => {
    try {
      return runInNewContext('pattern.test(text)', { pattern, text }, { timeout: BACKTRACKING_LIMIT_MS });
    } catch {
      throw new Error(`checking a value against the pattern ${pattern.source} took too long`);
    }
  };
}
