import type { SingleBar } from 'cli-progress';
import { requireNow } from '../common/package.js';
import type { Progress } from '../embedding/embedder.js';

/** Smaller jobs are over before a bar could be read. */
const WORTH_SHOWING = { bytes: 2 ** 20, texts: 100 };

let current: { task: string; bar: SingleBar } | undefined;

/** Draws a bar on standard error; where that is no terminal, a line every few seconds. */
export function showProgress({ task, unit, done, total }: Progress): void {
  if (total < WORTH_SHOWING[unit]) return;
  const scaled = (amount: number) => (unit === 'bytes' ? Math.round(amount / 1e6) : amount);
  if (current?.task !== task) {
    current?.bar.stop();
    const bar = new (requireNow('cli-progress') as typeof import('cli-progress')).SingleBar({
      format: `{task} [{bar}] {value}/{total}${unit === 'bytes' ? ' MB' : ''}`,
      barsize: 24,
      noTTYOutput: true,
      notTTYSchedule: 5000,
      linewrap: true,
    });
    bar.start(scaled(total), 0, { task });
    current = { task, bar };
  }
  current.bar.update(scaled(done));
  if (done === total) endProgress();
}

export function endProgress(): void {
  current?.bar.stop();
  current = undefined;
}
