import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { onTestFinished } from 'vitest';

setFlagsFromString('--expose-gc');
const gc = runInNewContext('gc');

/** Collects garbage, and lets the finalizers run. */
export async function collectGarbage() {
  for (const _ of [1, 2, 3]) await setTimeout(5).then(() => gc());
}

/** Collects garbage between any two steps of the test's work. */
export function collectGarbageOften() {
  const timer = setInterval(() => gc(), 1);
  onTestFinished(() => clearInterval(timer));
}
