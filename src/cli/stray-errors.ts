import { messageOf } from '../common/errors.js';
import type { Log } from '../common/log.js';

/** Skills share our process. What one forgot to await or catch must not end everybody's requests. */
export function logStrayErrors(log: Log): void {
  const report = (error: unknown) =>
    log('error', `An error was thrown outside any call: ${messageOf(error)}`, {
      stack: error instanceof Error ? error.stack : undefined,
    });
  process.on('unhandledRejection', report).on('uncaughtException', report);
  // A log that nobody reads any more would otherwise be reported to itself, for ever.
  process.stderr.on('error', () => undefined);
}
