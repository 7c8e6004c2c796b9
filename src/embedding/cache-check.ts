import type { CachedFile } from './cached-file.js';

/**
 * Decides which cached files one attempt to load a model may use. A file with no checksum is proved by loading it.
 * If that fails, a `strict` attempt replaces such files and accepts what comes, so that a model which can never load
 * is not downloaded over and over.
 */
export class CacheCheck {
  readonly #onTrial: CachedFile[] = [];

  constructor(readonly mode: 'trusting' | 'strict') {}

  get hasDoubts(): boolean {
    return this.#onTrial.length > 0;
  }

  async passes(file: CachedFile): Promise<boolean> {
    const condition = await file.condition();
    if (condition !== 'unproven' || this.mode === 'strict') return condition === 'sound';
    this.#onTrial.push(file);
    return true;
  }

  /** For a file that has just been downloaded. */
  async noteNew(file: CachedFile): Promise<void> {
    if (file.checksum || this.mode === 'strict') await file.accept();
    else this.#onTrial.push(file);
  }

  /** The model has loaded, so its files are what later ones are held to. */
  async acceptAll(): Promise<void> {
    // A checkpoint is gone by now.
    for (const file of this.#onTrial) await file.accept().catch(() => undefined);
  }
}
