import { countTo } from '../../base/collections.js';
import { InputError } from '../../base/errors.js';
import { hashJson } from '../../base/hash.js';
import { seededRandom } from '../../base/random.js';
import type { CaseSource } from '../../config/cases.js';
import { LADDER } from '../../config/defaults.js';
import type { Choices } from '../../config/options.js';
import type { Arm } from '../../core/arm.js';
import { type CertifyLimits, isControl } from '../../core/protocol.js';
import { pxpipeStyleOf } from '../../targets/pxpipe/style.js';
import { canCertify, criteriaFor } from './criteria.js';
import { flawlessTrials } from './ladder.js';
import { CONTROL_CASES } from './schedule.js';

/** The arms that `certify` chooses among. It runs its own text control. */
export function ladderFor({ arms = LADDER, target, batch, shard, pageChars }: Choices): (string | Arm)[] {
  if (batch || shard) {
    throw new InputError(
      'certify decides each trial from the ones before it, so it takes neither --batch nor --shard.',
    );
  }
  if (target && pageChars) {
    throw new InputError('pxpipe has a fixed cap on the characters of a page. Remove "pageChars", or the target.');
  }
  const candidates = arms.filter((arm) => typeof arm !== 'string' || !isControl(arm));
  const ladder = candidates.filter(
    (arm) => !target || (typeof arm === 'string' && typeof pxpipeStyleOf(arm) !== 'string'),
  );
  if (ladder.length > 0) return ladder;
  throw new InputError(
    `There is no arm to certify${target ? ' that pxpipe can draw' : ''}. Leave out --arms to use the default ladder.`,
  );
}

/** Refuses a search whose error rate would not hold, or that could not end in a certificate. */
export function assertCertifiable(
  { isFresh, makeCase, protocol }: CaseSource,
  limits: CertifyLimits,
  arms: number,
): void {
  const samples = isFresh ? countTo(CONTROL_CASES).map((number) => makeCase(seededRandom(number)).probes) : [];
  if (!canCertify(samples) || new Set(samples.map(hashJson)).size < samples.length) {
    throw new InputError(
      `The ${protocol.task.name} task cannot supply fresh cases with guards, and the error rate of a certificate rests on them. ` +
        'Use recall, battery, ids, gist or state, or run this task in a sweep.',
    );
  }
  const needed = flawlessTrials(criteriaFor(samples[0] ?? [], limits), limits.alpha / Math.min(2, arms));
  const allowed = Math.min(limits.trialsPerArm, limits.totalTrials);
  if (allowed < needed) {
    throw new InputError(
      `Even a flawless arm needs ${needed} trials to meet these limits, and only ${allowed} are allowed. Raise --trials ` +
        '("trialsPerArm" and "totalTrials" under "certify"), or loosen the limits.',
    );
  }
}
