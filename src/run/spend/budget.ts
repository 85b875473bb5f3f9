import { dollars } from '../../base/display.js';

/** Keeps what was spent, plus the most that the calls in flight can cost, within a limit. */
export class Budget {
  #heldUsd = 0;
  readonly #holds = new Map<string, number>();
  readonly #inFlight = new Set<string>();
  readonly #waiting: (() => void)[] = [];

  constructor(
    readonly limitUsd: number,
    public spentUsd: number,
  ) {}

  /** True while a direct call is in flight. */
  get hasCallsInFlight(): boolean {
    return this.#inFlight.size > 0;
  }

  /** True while a batch holds money, most of which will be released when it is collected. */
  get hasBatchedCalls(): boolean {
    return this.#holds.size > this.#inFlight.size;
  }

  charge(usd: number): void {
    this.spentUsd += usd;
  }

  fits(usd: number): boolean {
    return usd === 0 || this.spentUsd + this.#heldUsd + usd <= this.limitUsd;
  }

  hold(callId: string, usd: number, kind: 'direct' | 'batched'): void {
    this.#holds.set(callId, usd);
    this.#heldUsd += usd;
    if (kind === 'direct') this.#inFlight.add(callId);
  }

  release(callId: string): void {
    this.#heldUsd -= this.#holds.get(callId) ?? 0;
    this.#holds.delete(callId);
    this.#inFlight.delete(callId);
    for (const wake of this.#waiting.splice(0)) wake();
  }

  nextRelease(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  limitMessage(usd: number): string {
    return (
      `Stopped before the limit of ${dollars(this.limitUsd)}: ${dollars(this.spentUsd)} is spent, and the next call could cost up to ` +
      `${dollars(usd)}. Run the same command with a higher --max-cost to go on.`
    );
  }
}
