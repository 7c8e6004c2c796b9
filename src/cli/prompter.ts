import { createInterface, type Interface } from 'node:readline';
import type { Proposal } from '../dispatch/contract.js';
import { remark } from './output.js';

/** Characters that would make the arguments look other than they are. */
const INVISIBLE = /[\p{Cf}\x7f-\x9f]/gu;

/** Reads the user's lines from standard input. */
export class Prompter {
  #reader?: Interface;
  #lines?: AsyncIterator<string>;

  /** Nothing, at the end of input. */
  async ask(prompt: string): Promise<string | undefined> {
    this.#reader ??= createInterface({ input: process.stdin, output: process.stderr });
    this.#lines ??= this.#reader[Symbol.asyncIterator]();
    if (process.stdin.isTTY) {
      this.#reader.setPrompt(prompt);
      this.#reader.prompt();
    }
    return (await this.#lines.next()).value;
  }

  async approve({ skill, arguments: args }: Proposal): Promise<boolean> {
    const shown = JSON.stringify(args, null, 2).replace(
      INVISIBLE,
      (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`,
    );
    remark(`Run ${skill} with ${shown}?`);
    return /^(y|yes|是|好)$/i.test((await this.ask('[y/N] '))?.trim() ?? '');
  }

  close(): void {
    this.#reader?.close();
  }
}
