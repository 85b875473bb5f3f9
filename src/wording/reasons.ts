import { exactPercent, whole } from '../base/display.js';
import type { Outcome } from '../core/task.js';
import { type Coded, word } from './coded.js';

const REASONS = {
  pagesNotDelivered: () => 'pages not delivered',
  textNotDelivered: () => 'text not delivered as text',
  modelChanged: () => 'the serving model changed',
  unfinished: () => 'not finished',
  misses: ({ count, outcome }: { outcome: Outcome; count: number }) => `${count} ${outcome}`,
  noSaving: () => 'saves nothing',
  billErasesSaving: () => 'billed as much as text is predicted to cost',
  controlFailed: () => 'the text control failed too',
  notShownSafe: ({ criterion }: { criterion: string | null }) => `not shown safe: ${criterion}`,
  limitBroken: ({ criterion }: { criterion: string }) => `limit broken: ${criterion}`,
  moreRereads: () => 'more rereads',
  moreFailedEdits: () => 'more failed edits',
  fewerEdits: () => 'fewer edits',
  rereadsEraseSaving: () => 'extra requests cost what it saves',
  tooFewMoments: () => 'too few cases',
  undecided: () => 'not decided',
  belowGate: ({
    rate,
    count,
    total,
    least,
  }: {
    rate: 'correct' | 'valid';
    count: number;
    total: number;
    least: number;
  }) => `${count} of ${total} ${rate}, under ${exactPercent(least)}`,
  neverInTime: () => 'no call was answered in time',
  tooSlow: ({ p95Ms, most }: { p95Ms: number; most: number }) =>
    `p95 latency ${whole(p95Ms)} ms, over ${whole(most)} ms`,
  criticalConfusion: ({ sources }: { sources?: { expected: string; given: string; count: number } }) =>
    `critical confusion${sources ? `: ${sources.given} taken for ${sources.expected} ${sources.count} times` : ''}`,
};

/** Why an arm did not pass, or did not reach its gate. */
export type Reason = Coded<typeof REASONS>;

export function wordAll(reasons: readonly Reason[]): string[] {
  return [...new Set(reasons.map((reason) => word(REASONS, reason)))];
}

/** The reason as it is shown without excerpts, when it may name no source of a catalogue. */
export function withoutSources(reason: Reason): Reason {
  return reason.code === 'criticalConfusion' ? { code: reason.code } : reason;
}
