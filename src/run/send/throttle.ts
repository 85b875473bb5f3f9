import pLimit from 'p-limit';

/** Bounds the calls in flight: one until a call has got through, half as many after a rate limit, and more again later. */
export class Throttle {
  readonly #limit = pLimit(1);
  #hasOpened = false;
  #successes = 0;
  /** Rises at each cut, so that the calls which were already in flight do not each cut again. */
  #era = 0;

  constructor(private readonly most: number) {}

  /** Whether any call has got through. */
  get hasOpened(): boolean {
    return this.#hasOpened;
  }

  /** `attempt` reports how it went before its slot is given to the next. */
  run<T>(attempt: (report: (result: 'through' | 'rateLimited') => void) => Promise<T>): Promise<T> {
    return this.#limit(() => {
      const era = this.#era;
      return attempt((result) => (result === 'through' ? this.#widen() : this.#narrow(era)));
    });
  }

  #widen(): void {
    const limit = this.#limit;
    if (!this.#hasOpened) limit.concurrency = this.#era === 0 ? this.most : Math.ceil(this.most / 2);
    else if (++this.#successes >= limit.concurrency / 2 && limit.concurrency < this.most) {
      limit.concurrency++;
      this.#successes = 0;
    }
    this.#hasOpened = true;
  }

  #narrow(era: number): void {
    if (era !== this.#era) return;
    this.#era++;
    this.#successes = 0;
    this.#limit.concurrency = Math.ceil(this.#limit.concurrency / 2);
  }
}
