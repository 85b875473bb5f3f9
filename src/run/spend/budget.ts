import { dollars } from '../../base/display.js';

/** Keeps what was spent, plus the most that the calls in flight can cost, within a limit. */
export class Budget {
  #spent: number;
  #held = 0;
  readonly #holds = new Map<string, number>();
  readonly #inFlight = new Set<string>();
  readonly #waiting: (() => void)[] = [];

  constructor(
    readonly limitUsd: number,
    spentUsd: number,
  ) {
    this.#spent = spentUsd;
  }

  get spentUsd(): number {
    return this.#spent;
  }

  /** Whether some hold will be released without another pass over the trials. */
  get hasCallsInFlight(): boolean {
    return this.#inFlight.size > 0;
  }

  /** Whether a batch holds money that will mostly come free once it is collected. */
  get awaitsCollection(): boolean {
    return this.#holds.size > this.#inFlight.size;
  }

  charge(usd: number): void {
    this.#spent += usd;
  }

  fits(usd: number): boolean {
    return usd === 0 || this.#spent + this.#held + usd <= this.limitUsd;
  }

  hold(callId: string, usd: number, until: 'answered' | 'collected'): void {
    this.#holds.set(callId, usd);
    this.#held += usd;
    if (until === 'answered') this.#inFlight.add(callId);
  }

  release(callId: string): void {
    this.#held -= this.#holds.get(callId) ?? 0;
    this.#holds.delete(callId);
    this.#inFlight.delete(callId);
    for (const wake of this.#waiting.splice(0)) wake();
  }

  /** Resolves when some call has ended, and so left the rest of its hold to the others. */
  released(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  refusal(usd: number): string {
    return (
      `Stopped before the limit of ${dollars(this.limitUsd)}: ${dollars(this.#spent)} is spent, and the next call could cost up to ` +
      `${dollars(usd)}. Run the same command with a higher --max-cost to go on.`
    );
  }
}
