import { definedFields } from '../base/collections.js';
import { lastThatHolds, median, sumBy } from '../base/numbers.js';
import type { Size } from '../core/client.js';
import type { Billing } from '../core/model.js';
import { billedTokens } from '../models/images.js';
import { type Constants, NO_LIMIT, ONE, OPEN_RULES, type OpenRule, type Start } from './rules.js';

/** What an image added to a request's input. */
export interface ImageSample extends Size {
  tokens: number;
}

export interface Fit {
  billing: Billing;
  /** Other rules and constants that the samples cannot tell from it. */
  rivals: Billing[];
}

interface CandidateRule {
  rule: OpenRule;
  constants: Constants;
  loss: number;
}

type Name = keyof Constants;

// A sample that is further off counts no more, so that shrunk images cannot pull the line through the others.
const MAX_ERROR = 0.1;
// On a tiny image one token is a large share, and of no consequence.
const FEWEST_TOKENS = 100;
// A limit has to explain more than this to be believed.
const LIMIT_PENALTY = 0.005;
const NEAR_LIMIT = 0.15;
const AT_LIMIT = 0.02;
const SAME_LOSS = 1e-9;
const STARTS_PER_RULE = 3;
const RIVALS_PER_RULE = 20;
// A start that is this much worse than the best one is not worth the time.
const HOPELESS = 0.7;
const ROUND_STEPS = [4096, 2048, 1024, 1000, 512, 500, 256, 128, 100, 64, 32, 16, 10, 8, 4, 2];
const DECIMAL_STEPS = [1000, 100, 10];

function sampleLoss(predicted: number, billed: number): number {
  return Math.min(MAX_ERROR, Math.abs(predicted - billed) / Math.max(FEWEST_TOKENS, billed));
}

function fitLoss(billing: Billing, samples: readonly ImageSample[]): number {
  return sumBy(samples, (sample) => sampleLoss(billedTokens(billing, sample), sample.tokens));
}

function assess(rule: OpenRule, constants: Constants, samples: readonly ImageSample[]): CandidateRule {
  const limits = rule.limits.filter((limit) => constants[limit] !== undefined).length;
  return { rule, constants, loss: fitLoss(rule.build(constants), samples) + limits * LIMIT_PENALTY };
}

/** The first of those with the least loss. */
function best<T extends { loss: number }>(candidates: readonly T[]): T {
  return candidates.reduce((one, other) => (other.loss < one.loss - SAME_LOSS ? other : one));
}

/**
 * Of the lines through two samples near each other, the one that most others lie on. A sample near the least or the
 * most that was billed may be held there by a limit, so it counts for little against a line that passes it.
 */
function bestLine(rule: OpenRule, start: Start, samples: readonly ImageSample[]): CandidateRule {
  const plain = { ...start, scale: ONE, perImage: 0 };
  const billing = rule.build(plain);
  const bills = samples.map(({ tokens }) => tokens);
  const floor = rule.limits.includes('least') ? (1 + NEAR_LIMIT) * Math.min(...bills) : 0;
  const ceiling = rule.limits.includes('most') ? (1 - NEAR_LIMIT) * Math.max(...bills) : Infinity;
  const points = samples.map((sample) => ({ cells: billedTokens(billing, sample), tokens: sample.tokens }));
  const { scaleStep } = rule;
  let found: CandidateRule = { rule, constants: plain, loss: Infinity };
  for (const [index, from] of points.entries()) {
    const to = points[index + 2] ?? from;
    const slope = (to.tokens - from.tokens) / (to.cells - from.cells);
    const scale = scaleStep ? scaleStep * Math.round((ONE * slope) / scaleStep) : ONE;
    if (!(scale > 0 && scale < Infinity)) continue;
    const perImage = Math.max(0, from.tokens - Math.ceil((from.cells * scale) / ONE));
    let loss = 0;
    for (const { cells, tokens } of points) {
      const predicted = Math.ceil((cells * scale) / ONE) + perImage;
      const isAtLimit = predicted < tokens ? tokens < floor : tokens > ceiling;
      // Only the right grid gives a bill to the token, so a near miss costs as much as a limit does.
      if (predicted !== tokens) loss += AT_LIMIT + (isAtLimit ? 0 : sampleLoss(predicted, tokens));
    }
    if (loss < found.loss) found = { rule, constants: { ...start, scale, perImage }, loss };
  }
  return found;
}

/** The values that a constant may take are `step` times `first` to `last`. */
function domain({ rule, constants }: CandidateRule, name: Name): { first: number; last: number; step: number } {
  if (name === 'perImage') return { first: 0, last: NO_LIMIT, step: 1 };
  if (name === 'grid')
    return { first: Math.ceil(0.9 * constants.grid), last: Math.floor(1.1 * constants.grid), step: 1 };
  const step = (name === 'scale' && rule.scaleStep) || 1;
  return { first: 1, last: NO_LIMIT, step };
}

function namesOf({ limits, scaleStep }: OpenRule): Name[] {
  return [...limits, 'grid', 'perImage', ...(scaleStep ? (['scale'] as const) : [])];
}

/** The values of a constant at which the prediction for a sample reaches its bill, and at which it passes it. */
function crossings(candidate: CandidateRule, name: Name, sample: ImageSample): number[] {
  const { first, last, step } = domain(candidate, name);
  const constants = { ...candidate.constants };
  const excess = (value: number): number => {
    constants[name] = value * step;
    return billedTokens(candidate.rule.build(constants), sample) - sample.tokens;
  };
  const [atFirst, atLast] = [excess(first), excess(last)];
  if (atFirst === atLast || atFirst * atLast > 0) return [];
  const sign = Math.sign(atLast - atFirst);
  const range = { yes: first - 1, no: last + 1 };
  const values = [
    lastThatHolds(range, (value) => sign * excess(value) < 0) + 1,
    lastThatHolds(range, (value) => sign * excess(value) <= 0),
  ];
  return values.filter((value) => value >= first && value <= last).map((value) => value * step);
}

/** Changes one constant at a time, to whichever value puts a sample right and helps most, until none helps. */
function descend(start: CandidateRule, samples: readonly ImageSample[]): CandidateRule {
  const { rule, constants } = start;
  const billing = rule.build(constants);
  const missed = samples.filter((sample) => billedTokens(billing, sample) !== sample.tokens);
  const changes = [
    ...rule.limits.map((limit) => ({ [limit]: undefined })),
    ...namesOf(rule).flatMap((name) =>
      [...new Set(missed.flatMap((sample) => crossings(start, name, sample)))].map((value) => ({ [name]: value })),
    ),
  ];
  const next = best([start, ...changes.map((change) => assess(rule, { ...constants, ...change }, samples))]);
  return next === start ? start : descend(next, samples);
}

/** The samples allow a range for each constant. This takes the roundest value in it, and others in it as rivals. */
function settle(candidate: CandidateRule, samples: readonly ImageSample[]): Fit {
  const { rule, loss } = candidate;
  const constants = { ...candidate.constants };
  const rivals: Billing[] = [];
  for (const name of namesOf(rule)) {
    const value = constants[name];
    if (value === undefined) continue;
    const { first, last, step } = domain(candidate, name);
    const at = (count: number): Constants => ({ ...constants, [name]: count * step });
    const fits = (count: number): boolean => assess(rule, at(count), samples).loss <= loss + SAME_LOSS;
    const low = lastThatHolds({ yes: value / step, no: first - 1 }, fits);
    const high = lastThatHolds({ yes: value / step, no: last + 1 }, fits);
    const roundest = (name === 'scale' ? DECIMAL_STEPS : ROUND_STEPS)
      .map((round) => round * Math.ceil(low / round))
      .find((count) => count <= high && fits(count));
    const spread = [0, 0.25, 0.5, 0.75, 1].map((share) => Math.round(low + share * (high - low)));
    rivals.push(...[...new Set(spread)].map((count) => rule.build(at(count))));
    constants[name] = (roundest ?? value / step) * step;
  }
  return { billing: definedFields(rule.build(constants)), rivals };
}

/** The rule and constants that explain the samples best. Whether that is well enough is for other sizes to say. */
export function fitRule(unsorted: readonly ImageSample[]): Fit {
  const samples = unsorted.toSorted((a, b) => a.width * a.height - b.width * b.height);
  const mostTokens = Math.max(...samples.map(({ tokens }) => tokens));
  const lines = OPEN_RULES.map((rule) =>
    rule
      .starts(mostTokens)
      .map((start) => bestLine(rule, start, samples))
      .sort((a, b) => a.loss - b.loss),
  );
  const starts = lines.flatMap((own) => own.slice(0, STARTS_PER_RULE));
  const worthTrying = best(starts).loss + HOPELESS;
  const candidates = starts
    .filter(({ loss }) => loss <= worthTrying)
    .map(({ rule, constants }) => descend(assess(rule, constants, samples), samples));
  const winner = best(candidates);
  const { billing, rivals } = settle(winner, samples);
  // Tiles are so coarse that quite different constants can give all the same bills.
  const close = [...candidates, ...lines.flatMap((own) => own.slice(0, RIVALS_PER_RULE))].filter(
    ({ loss }) => loss <= winner.loss + 2 * MAX_ERROR,
  );
  return { billing, rivals: [...rivals, ...close.map(({ rule, constants }) => rule.build(constants))] };
}

/** A known rule holds what no bill shows, such as the cell of a budget. It stays if it fits as well, framing aside. */
export function preferKnown(known: Billing, fitted: Billing, samples: readonly ImageSample[]): Billing {
  const framing = Math.round(median(samples.map((sample) => sample.tokens - billedTokens(known, sample))));
  const framed = framing > 0 ? { ...known, perImage: (known.perImage ?? 0) + framing } : known;
  return fitLoss(framed, samples) <= fitLoss(fitted, samples) + LIMIT_PENALTY ? framed : fitted;
}

/** Up to `count` of some sizes, each splitting the rules that are still alike into the most groups. */
export function disputedSizes({ billing, rivals }: Fit, sizes: readonly Size[], count: number): Size[] {
  const rules = [billing, ...rivals];
  const chosen: Size[] = [];
  let answers = rules.map(() => '');
  while (chosen.length < count) {
    const splits = sizes.map((size) => {
      const longer = rules.map((rule, index) => `${answers[index]} ${billedTokens(rule, size)}`);
      return { size, longer, loss: -new Set(longer).size };
    });
    const split = best(splits);
    if (-split.loss === new Set(answers).size) break;
    chosen.push(split.size);
    answers = split.longer;
  }
  return chosen;
}
