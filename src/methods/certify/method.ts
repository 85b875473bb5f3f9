import { parseArmName } from '../../arms/names.js';
import { countTo } from '../../base/collections.js';
import { InputError, suggestion } from '../../base/errors.js';
import { hashJson } from '../../base/hash.js';
import { seededRandom } from '../../base/random.js';
import { wordList } from '../../base/text.js';
import type { CertifyLimits, Options } from '../../core/options.js';
import { isControl } from '../../core/protocol.js';
import { pxpipePage } from '../../pxpipe/page.js';
import { FOCUS_ROWS } from '../../render/focus/font.js';
import { resolvePageNames } from '../../render/fonts/names.js';
import type { CaseSource } from '../../run/setup.js';
import type { Plan, ProtocolMethod } from '../method.js';
import { CERTIFY_LIMITS, canCertify, criteriaFor } from './criteria.js';
import { judgeCertify } from './judge.js';
import { CONTROL_CASES, flawlessTrials } from './ladder.js';
import { runCertify } from './run.js';
import { fitToTarget } from './target.js';

const GRID_PAGES = wordList('fixed-4x6 fixed-5x7 5x8 jetbrains-10 7x10 jetbrains-12 9x12 jetbrains-14 jetbrains-16');

export const LADDER: readonly string[] = [
  'focus-7',
  'focus-8',
  'focus-10',
  ...GRID_PAGES.map((page) => `${page}+reflow`),
].flatMap((page) => [page, `${page}+factsheet`]);

export const certify: ProtocolMethod = {
  help: {
    summary: 'find the cheapest arm that is safe',
    examples: [
      'certify --model gpt-5.6-sol',
      'certify --model gpt-5.6-sol --transcript logs --target pxpipe --live --max-cost 25',
    ],
  },
  ownKeys: ['certify', 'target'],
  trialsFlag: (trialsPerArm) => ({ certify: { trialsPerArm } }),
  pools: false,
  defaults: () => ({ task: 'full', arms: LADDER }),
  plan: planCertify,
  fitToModel: fitToTarget,
  run: runCertify,
  judge: judgeCertify,
};

function planCertify(options: Options, cases: CaseSource): Plan {
  const { arms = [], target, batch, shard, pageChars } = options;
  if (batch || shard) {
    throw new InputError(
      'certify decides each trial from the ones before it, so it takes neither --batch nor --shard.',
    );
  }
  if (target && pageChars) {
    throw new InputError(`${target} has a fixed cap on the characters of a page. Remove "pageChars", or the target.`);
  }
  // The search runs a text control of its own.
  const ladder = arms.filter((arm) =>
    typeof arm === 'string'
      ? !isControl(arm) &&
        (!target ||
          (!options.proxies?.[arm] && typeof pxpipePage(parseArmName(arm, resolvePageNames(options))) !== 'string'))
      : !target,
  );
  if (ladder.length === 0) {
    throw new InputError(
      `There is no arm to certify${target ? ` that ${target} can draw` : ''}. Leave out --arms to use the default ladder.`,
    );
  }
  const certify = settleLimits(options, cases);
  assertCertifiable(cases, certify, ladder.length);
  const leftOut = arms
    .filter((arm) => !ladder.includes(arm))
    .map((arm) => (typeof arm === 'string' ? arm : arm.name))
    .filter((name) => !isControl(name));
  const warnings = target && leftOut.length > 0 ? [leftOutWarning(target, leftOut)] : [];
  if (options.trials !== undefined) {
    warnings.push(
      'certify does not use "trials". To bound its search, pass --trials, or set "trialsPerArm" under "certify".',
    );
  }
  return { ...options, arms: ladder, trials: 0, certify, warnings };
}

function leftOutWarning(target: string, arms: readonly string[]): string {
  const hasFocus = arms.some((arm) => arm.split('+').some((word) => FOCUS_ROWS.has(word)));
  const loss = hasFocus
    ? 'That gives up the focus pages: on most logs focus-7 takes about 40% fewer tokens than 5x8+reflow. '
    : '';
  return `Left out, since ${target} cannot draw them: ${arms.join(', ')}. ${loss}Drop --target to try them.`;
}

/** A shape's limit that equals the common one is left out, so that it moves no hash. */
function settleLimits({ certify }: Options, { example, protocol }: CaseSource): CertifyLimits {
  const { shapes = {}, ...limits } = { ...CERTIFY_LIMITS, ...certify };
  const asked = criteriaFor(example.probes, limits).flatMap(({ shape }) => shape ?? []);
  const unknown = Object.keys(shapes).find((shape) => !asked.includes(shape));
  if (unknown !== undefined) {
    throw new InputError(
      `The ${protocol.task.name} task has no shape "${unknown}" to set a limit on.${suggestion(unknown, asked)} Its shapes are ${asked.join(', ')}.`,
    );
  }
  const differing = Object.entries(shapes).filter(([, recall]) => recall !== limits.recall);
  return differing.length > 0 ? { ...limits, shapes: Object.fromEntries(differing) } : limits;
}

/** Refuses a search whose error rate would not hold, or that could not end in a certificate. */
function assertCertifiable({ isFresh, makeCase, protocol }: CaseSource, limits: CertifyLimits, arms: number): void {
  const samples = isFresh ? countTo(CONTROL_CASES).map((number) => makeCase(seededRandom(number)).probes) : [];
  if (!canCertify(samples) || new Set(samples.map(hashJson)).size < samples.length) {
    throw new InputError(
      `The ${protocol.task.name} task cannot supply fresh cases with guards, and the error rate of a certificate rests on them. ` +
        'Use full, recall, battery, edit, ids, gist or state, or run this task in a sweep.',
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
