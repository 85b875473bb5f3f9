import { InputError, StorageError } from '../base/errors.js';
import { isControl, NO_CONTEXT_ARM, type Protocol } from '../core/protocol.js';
import type { ArmSummary } from '../core/results/arm-summary.js';
import type { Summary } from '../core/results/summary.js';

export const EXIT = { done: 0, crash: 1, badInput: 2, missed: 3, incomplete: 4, interrupted: 130 } as const;

export function exitCode(summaries: readonly Summary[], requirement?: Requirement): number {
  if (summaries.some(({ status, verdict }) => status === 'incomplete' || verdict === 'undecided')) {
    return EXIT.incomplete;
  }
  const isMissed = summaries.some(
    (summary) =>
      ['none', 'broken', 'limited'].includes(summary.verdict ?? '') ||
      // The answers can be intact while the bill withdraws the certificate.
      (summary.recheck?.billChange?.savingsNow ?? 1) <= 0 ||
      armsMissing(summary, requirement).length > 0,
  );
  return isMissed ? EXIT.missed : EXIT.done;
}

export function errorExitCode(error: unknown): number {
  return error instanceof InputError ? EXIT.badInput : error instanceof StorageError ? EXIT.incomplete : EXIT.crash;
}

export const REQUIREMENTS = ['go', 'pilot', 'pass'] as const;

export type Requirement = (typeof REQUIREMENTS)[number];

function meets({ arm, verdict, gate }: ArmSummary, requirement: Requirement): boolean {
  if (requirement === 'pass') return isControl(arm) || verdict === 'pass';
  return arm === NO_CONTEXT_ARM || gate === 'GO' || (requirement === 'pilot' && gate === 'PILOT');
}

/** The arms that miss a requirement. Where a run looks for one arm to certify, only that one is held to it. */
export function armsMissing({ arms, status, certified }: Summary, requirement: Requirement | undefined): string[] {
  if (requirement === undefined || status !== 'complete') return [];
  const held = certified === undefined ? arms : arms.filter(({ arm }) => arm === certified);
  return held.filter((arm) => !meets(arm, requirement)).map(({ arm }) => arm);
}

export function assertMeasurable(
  requirement: Requirement | undefined,
  { live, gate, arms }: { live: boolean; gate?: Protocol['gate'] | null; arms: readonly string[] },
): void {
  if (requirement === undefined) return;
  if (!live) {
    throw new InputError(
      '--require needs a live run, since a dry run measures nothing. Add --live, or drop --require.',
    );
  }
  if (requirement === 'pass' && arms.every(isControl)) {
    throw new InputError('--require pass needs an arm besides text and none, which the bar does not judge.');
  }
  if (requirement === 'pass' || gate?.go || (requirement === 'pilot' && gate?.pilot)) return;
  throw new InputError(
    `--require ${requirement} needs limits under "gate.${requirement}" in the protocol. Add them, or use --require pass.`,
  );
}
