import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import { checksumOfFile, replaceFile } from '../common/files.js';

/** `unproven` is a file that is there, with no checksum to hold it to. */
export type Condition = 'absent' | 'damaged' | 'unproven' | 'sound';

/** A file in the user's cache, with a record of its checksum beside it. */
export class CachedFile {
  readonly #record: string;

  constructor(
    readonly path: string,
    /** The SHA-256 that it should have, if that is known in advance. */
    readonly checksum?: string,
  ) {
    this.#record = `${path}.checked`;
  }

  async condition(): Promise<Condition> {
    const stamp = await this.#stamp().catch(() => undefined);
    if (!stamp) return 'absent';
    const record = await readFile(this.#record, 'utf8').catch(() => '');
    const [, recorded, recordedStamp] = record.match(/^([\da-f]{64}) (.+)\n$/) ?? [];
    if (stamp === recordedStamp) return 'sound';
    if (!recorded && !this.checksum) return 'unproven';

    const actual = await checksumOfFile(this.path).catch(() => 'unreadable');
    if (actual !== recorded && actual !== this.checksum) return 'damaged';
    await this.#write(actual, stamp);
    return 'sound';
  }

  /** Puts new content in its place, whole or not at all. The old record goes with the old content. */
  async replace(write: (temporary: string) => Promise<unknown>): Promise<void> {
    await replaceFile(this.path, async (temporary) => {
      await write(temporary);
      await rm(this.#record, { force: true });
    });
  }

  /** Takes its present content to be right. */
  async accept(): Promise<void> {
    const stamp = await this.#stamp();
    await this.#write(await checksumOfFile(this.path), stamp);
  }

  async remove(): Promise<void> {
    for (const path of [this.path, this.#record]) await rm(path, { force: true });
  }

  /** Reading a model through would slow every start. So it is read after any write to it, and daily for decay. */
  async #stamp(): Promise<string> {
    const { size, mtimeMs, ctimeMs } = await stat(this.path);
    return `${size} ${mtimeMs} ${ctimeMs} ${new Date().toISOString().slice(0, 10)}`;
  }

  async #write(checksum: string, stamp: string): Promise<void> {
    // A read-only cache serves all the same.
    await replaceFile(this.#record, (path) => writeFile(path, `${checksum} ${stamp}\n`)).catch(
      () => undefined,
    );
  }
}
