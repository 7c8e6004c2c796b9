import type { Logger } from 'pino';
import type { JsonObject } from './json.js';
import { requireNow } from './package.js';
import type { Redactor } from './redact.js';

export const LOG_LEVELS = ['silent', 'error', 'warn', 'info'] as const;

/**
 * How much is logged. `info` logs every call.
 * @example
 * const logLevel: LogLevel = 'info';
 */
export type LogLevel = (typeof LOG_LEVELS)[number];
export type Log = (level: Exclude<LogLevel, 'silent'>, message: string, fields?: JsonObject) => void;

/** Lines of JSON on standard error. pino is loaded when there is first something to say. */
export function createLog(threshold: LogLevel, redactor: Redactor): Log {
  let logger: Logger | undefined;
  return (level, message, fields = {}) => {
    if (LOG_LEVELS.indexOf(level) > LOG_LEVELS.indexOf(threshold)) return;
    logger ??= (requireNow('pino') as typeof import('pino'))({ base: undefined }, process.stderr);
    logger[level](JSON.parse(redactor.json(fields)), redactor.text(message));
  };
}
