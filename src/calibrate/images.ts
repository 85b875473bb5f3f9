import { countTo } from '../base/collections.js';
import { exactPercent, percent, whole } from '../base/display.js';
import { lastThatHolds, sumBy } from '../base/numbers.js';
import { seededRandom } from '../base/random.js';
import { type Size, sizeText } from '../core/client.js';
import type { Billing } from '../core/model.js';
import { billedTokens, largestPage, shrinks } from '../models/images.js';
import { disputedSizes, fitRule, type ImageSample, preferKnown } from './fit.js';
import { CalibrationError, type Meter, type Payload } from './meter.js';
import { HELD_OUT, LARGEST, SURVEY, spareSizes } from './sizes.js';
import { madeUp } from './text.js';

/** How far a rule may be from a bill that it was not fitted on. */
export const TOLERANCE = 0.03;
const ROUNDS = 3;
const SIZES_PER_ROUND = 4;
const FEWEST_SAMPLES = 12;
// No model sees a page in fewer. A server that counts only the placeholder of an image gives about ten.
const FEWEST_PAGE_TOKENS = 32;
const NOISE_SIZE: Size = { width: 400, height: 400 };
const SEVERAL = HELD_OUT.slice(0, 2);

/** A request that the rule was not fitted on. */
export interface Check {
  images: Size[];
  billed: number;
  predicted: number;
}

export interface ImageFindings {
  billing: Billing;
  /** Its greatest error over `checks`, as a share of the bill. */
  error: number;
  checks: Check[];
  samples: ImageSample[];
  /** The sizes that the host would not take. */
  refused: Size[];
  /** The longest side of a square, and of a strip as wide as a page, that is not shrunk. Null when none was. */
  shrinksPast: { square: number | null; strip: number | null };
  /** The greatest error of the rule that the model had before. */
  knownError: number | null;
}

/** The requests that are always sent, and those that settling the constants may add. Their sizes stand in for the real ones. */
export function plannedImages(): { always: Payload[][]; extra: Payload[][] } {
  const page = largestPage({ rule: 'flat', tokens: 1 });
  return {
    always: [...[NOISE_SIZE, NOISE_SIZE, ...SURVEY, ...HELD_OUT, page].map((size) => [size]), SEVERAL],
    extra: countTo(ROUNDS * SIZES_PER_ROUND).map(() => [{ width: LARGEST.square, height: LARGEST.square }]),
  };
}

function predict(billing: Billing, images: readonly Size[]): number {
  return sumBy(images, (size) => billedTokens(billing, size));
}

function greatestError(billing: Billing, checks: readonly Omit<Check, 'predicted'>[]): number {
  return Math.max(
    ...checks.map(({ images, billed }) => Math.abs(predict(billing, images) - billed) / Math.max(1, billed)),
  );
}

function shrinkLimits(billing: Billing): ImageFindings['shrinksPast'] {
  const longest = (most: number, size: (side: number) => Size): number | null =>
    shrinks(billing, size(most)) ? lastThatHolds({ yes: 0, no: most }, (side) => !shrinks(billing, size(side))) : null;
  return {
    square: longest(LARGEST.square, (side) => ({ width: side, height: side })),
    strip: longest(LARGEST.side, (height) => ({ width: 768, height })),
  };
}

/** A gateway that counts an image's base64 as text bills noise far above a blank page. */
async function assertCountsPixels(meter: Meter): Promise<void> {
  const random = seededRandom('noise');
  const noise = Uint8Array.from({ length: NOISE_SIZE.width * NOISE_SIZE.height }, () => random.int(0, 255));
  const [blank = 0, noisy = blank] = [await meter(NOISE_SIZE), await meter({ ...NOISE_SIZE, noise })];
  if (Math.abs(noisy - blank) > TOLERANCE * blank) {
    throw madeUp(`two images of one size were counted as ${whole(blank)} and ${whole(noisy)} tokens`);
  }
}

/** Finds the rule on some sizes and checks it on others. `known` is kept if nothing explains the bills better. */
export async function measureImages(meter: Meter, bare: number, known?: Billing): Promise<ImageFindings> {
  const samples: ImageSample[] = [];
  const refused: Size[] = [];
  async function measure(sizes: readonly Size[]): Promise<void> {
    for (const size of sizes) {
      const input = await meter(size);
      if (input === undefined) refused.push(size);
      else samples.push({ ...size, tokens: input - bare });
    }
  }

  await assertCountsPixels(meter);
  await measure(SURVEY);
  if (samples.length < FEWEST_SAMPLES) {
    throw new CalibrationError(
      'noFit',
      `The host refused ${refused.length} of ${SURVEY.length} images, too many to find a rule. Check that the model takes images, and the server's context size.`,
    );
  }
  const most = Math.max(...samples.map(({ tokens }) => tokens));
  if (most < FEWEST_PAGE_TOKENS)
    throw madeUp(`no image added more than ${whole(most)} tokens, so images are dropped or not counted`);

  let fit = fitRule(samples);
  let spare = spareSizes();
  for (let round = 0; round < ROUNDS; round++) {
    const sizes = disputedSizes(fit, spare, SIZES_PER_ROUND);
    if (sizes.length === 0) break;
    await measure(sizes);
    spare = spare.filter((size) => !sizes.includes(size));
    fit = fitRule(samples);
  }
  const billing = known ? preferKnown(known, fit.billing, samples) : fit.billing;

  const checks: Check[] = [];
  for (const images of [[largestPage(billing)], ...HELD_OUT.map((size) => [size]), SEVERAL]) {
    const input = await meter(...images);
    if (input !== undefined) checks.push({ images, billed: input - bare, predicted: predict(billing, images) });
    else if (checks.length > 0) refused.push(...images);
    else
      throw new CalibrationError(
        'noFit',
        `The host refused a page of ${images.map(sizeText)}. Describe the model by hand, with a smaller "page".`,
      );
  }
  const error = greatestError(billing, checks);
  const worst = checks.find((check) => greatestError(billing, [check]) === error);
  if (worst && error > TOLERANCE) {
    throw new CalibrationError(
      'noFit',
      `No rule comes within ${exactPercent(TOLERANCE)}. The nearest, ${billing.rule}, is ${percent(error)} off: it gives ${whole(worst.predicted)} tokens for ${worst.images.map(sizeText).join(' and ')}, which was billed ${whole(worst.billed)}. If a gateway spreads calls over several hosts, pin one.`,
    );
  }
  const knownError = known ? greatestError(known, checks) : null;
  return { billing, error, checks, samples, refused, shrinksPast: shrinkLimits(billing), knownError };
}
