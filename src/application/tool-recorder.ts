import { setImmediate } from 'node:timers/promises';
import type { Catalog } from '../catalog/catalog.js';
import { messageOf } from '../common/errors.js';
import { outlineOf } from '../quality/expand/outline.js';
import type { Parts } from './parts.js';

/** A list that is still in use is recorded again this often, so that it is not the one to be dropped. */
const AGAIN_AFTER_MS = 600_000;
const MAX_WAITING = 16;

/** Records the tools that come with requests. No request waits for it, or fails with it. */
export class ToolRecorder {
  readonly #recordedAt = new WeakMap<Catalog, number>();

  constructor(private readonly parts: Pick<Parts, 'proxiedTools' | 'closing' | 'log'>) {}

  record(caller: string, catalog: Catalog): void {
    const { proxiedTools, closing, log } = this.parts;
    const isDue = Date.now() - (this.#recordedAt.get(catalog) ?? 0) > AGAIN_AFTER_MS;
    // What is passed over now is recorded with a later request.
    if (!isDue || proxiedTools.waiting >= MAX_WAITING || closing.aborted) return;
    this.#recordedAt.set(catalog, Date.now());
    setImmediate()
      .then(() => proxiedTools.add(caller, catalog.skills.map(outlineOf)))
      .catch((error: unknown) => log('warn', `A request’s tools could not be recorded: ${messageOf(error)}`));
  }
}
