import pLimit from 'p-limit';

/** Adaptive concurrency: one call until the first success, then additive increase and multiplicative decrease. */
export class Throttle {
  readonly #limit = pLimit(1);
  #hasSucceeded = false;
  #successes = 0;
  /** Counts the decreases, so that calls which were rate-limited together halve the concurrency only once. */
  #generation = 0;

  constructor(private readonly max: number) {}

  /** `attempt` reports how it went before its slot is given to the next. */
  run<T>(attempt: (report: (result: 'succeeded' | 'rateLimited') => void) => Promise<T>): Promise<T> {
    return this.#limit(() => {
      const generation = this.#generation;
      return attempt((result) => (result === 'succeeded' ? this.#increase() : this.#decrease(generation)));
    });
  }

  #increase(): void {
    const limit = this.#limit;
    if (!this.#hasSucceeded) limit.concurrency = this.#generation === 0 ? this.max : Math.ceil(this.max / 2);
    else if (++this.#successes >= limit.concurrency / 2 && limit.concurrency < this.max) {
      limit.concurrency++;
      this.#successes = 0;
    }
    this.#hasSucceeded = true;
  }

  #decrease(generation: number): void {
    if (generation !== this.#generation) return;
    this.#generation++;
    this.#successes = 0;
    this.#limit.concurrency = Math.ceil(this.#limit.concurrency / 2);
  }
}
