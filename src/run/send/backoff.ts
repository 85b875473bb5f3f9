import type { Failure } from '../../core/client.js';
import type { TransportSettings } from './channel.js';

const LONGEST_BACKOFF_FACTOR = 32;
const LONGEST_RETRY_AFTER_MS = 120_000;

/** The wait after a failed attempt, counted from 1. Jitter keeps calls that failed together from returning together. */
export function backoffMs(failure: Failure, attempt: number, { firstWaitMs }: TransportSettings['retry']): number {
  const backoff = firstWaitMs * Math.min(2 ** (attempt - 1), LONGEST_BACKOFF_FACTOR) * (0.5 + Math.random() / 2);
  return Math.max(backoff, askedWaitMs(failure));
}

/** What the server asked for, up to a cap. */
export function askedWaitMs({ retryAfterMs = 0 }: Failure): number {
  return Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS);
}

export function isRetryable({ kind }: Failure): boolean {
  return kind === 'transient' || kind === 'rateLimit' || kind === 'timeout';
}
