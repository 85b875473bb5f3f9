import { dollars } from '../../base/display.js';
import type { AttemptCost } from '../../journal/records.js';

/** Keeps what was spent, what may have been, and the most that the calls in flight can cost within a limit. */
export class Budget {
  /** The worst cases of attempts that ended without a bill. */
  possiblySpentUsd = 0;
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

  get committedUsd(): number {
    return this.spentUsd + this.possiblySpentUsd;
  }

  charge({ cost, unbilledUsd = 0 }: AttemptCost): void {
    this.spentUsd += cost?.usd ?? 0;
    this.possiblySpentUsd += unbilledUsd;
  }

  fits(usd: number): boolean {
    return usd === 0 || this.committedUsd + this.#heldUsd + usd <= this.limitUsd;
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
    const possibly =
      this.possiblySpentUsd > 0 ? `, attempts without a bill may have cost ${dollars(this.possiblySpentUsd)} more` : '';
    return (
      `Stopped before the limit of ${dollars(this.limitUsd)}: ${dollars(this.spentUsd)} is spent${possibly}, and the next call could cost up to ` +
      `${dollars(usd)}. Run the same command with a higher --max-cost to go on.`
    );
  }
}
