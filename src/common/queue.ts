/** Runs tasks one after another, whether or not the earlier ones fail. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  /** How many are waiting or running. */
  length = 0;

  run<T>(task: () => Promise<T>): Promise<T> {
    this.length++;
    const result = this.#last.then(task).finally(() => this.length--);
    this.#last = result.catch(() => undefined);
    return result;
  }

  async idle(): Promise<void> {
    await this.#last;
  }
}
