import type { Failure, FailureKind } from '../core/client.js';

export function failure(kind: FailureKind, reason: string): Failure {
  return { status: 'failed', kind, reason };
}

export function timedOut(): Failure {
  return failure('timeout', 'No complete reply came in time. Raise --timeout if the model is slow.');
}

export function unbilled(failed: Failure): Failure {
  return { ...failed, unbilled: true };
}
