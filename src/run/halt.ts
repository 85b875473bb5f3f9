import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';

/** Why a run stops early. An `error` is thrown once the calls in flight have been saved. */
export type HaltReason =
  { kind: 'interrupted' } | { kind: 'stopped'; message: string } | { kind: 'error'; error: unknown };

/** Tells every part of a run to start nothing new. Calls in flight are paid for, so they go on. */
export class Halt {
  #reason: HaltReason | undefined;
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;

  constructor() {
    setMaxListeners(0, this.signal);
  }

  get reason(): HaltReason | undefined {
    return this.#reason;
  }

  get isSet(): boolean {
    return this.#reason !== undefined;
  }

  /** The first reason stands, unless an error follows one that is not. */
  set(reason: HaltReason): void {
    if (this.#reason === undefined || (reason.kind === 'error' && this.#reason.kind !== 'error')) this.#reason = reason;
    this.#controller.abort();
  }

  /** Waits, but not past a halt. */
  async sleep(ms: number): Promise<void> {
    await delay(ms, undefined, { signal: this.signal }).catch(() => undefined);
  }
}
