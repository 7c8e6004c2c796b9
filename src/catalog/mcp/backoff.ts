/** Delays that double while trouble keeps coming, and start over once there has been none for `calmMs`. */
export class Backoff {
  #delay = 0;
  #dueAt = 0;

  constructor(private readonly limits: { firstMs: number; longestMs: number; calmMs: number }) {}

  next(): number {
    const { firstMs, longestMs, calmMs } = this.limits;
    this.#delay = Date.now() - this.#dueAt > calmMs ? firstMs : Math.min(2 * this.#delay, longestMs);
    this.#dueAt = Date.now() + this.#delay;
    return this.#delay;
  }
}
