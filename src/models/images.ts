import { lastThatHolds } from '../base/numbers.js';
import type { Size } from '../core/client.js';
import type { Billing } from '../core/model.js';

export interface ImageBill {
  tokens: number;
  /** What the image's block costs on top of its pixels. */
  overhead: number;
  /** The size after the provider's resizing. */
  seen: Size;
}

interface Resized {
  tokens: number;
  seen: Size;
  overhead?: number;
  /** The size changed only to fit a grid, and not because the image was too large. */
  snapped?: boolean;
}

type BillingOf<Name extends Billing['rule']> = Extract<Billing, { rule: Name }>;

// Keeps a product that should be a whole number from being floored to the one below.
const EPSILON = 1e-9;
const PATCH = 32;
const TILE = { cell: 512, maxSide: 2048, maxShortSide: 768 };
const CLAUDE = { cell: 28, blockOverhead: 3 };
const CLAUDE_TIERS = { standard: { maxSide: 1568, maxTokens: 1568 }, 'high-res': { maxSide: 2576, maxTokens: 4784 } };
const XAI_TOKENS_PER_IMAGE = 4;
const GEMINI = { tileTokens: 258, singleTileSide: 384, defaultBudget: 1120 };
const QWEN = { minTokens: 4, maxTokens: 16_384 };

const RULES: { [Name in Billing['rule']]: (billing: BillingOf<Name>, size: Size) => Resized } = {
  patch: byPatches,
  tile: byTiles,
  anthropic: byClaudeCells,
  xai: (_billing, size): Resized => ({ tokens: cells(size, PATCH) + XAI_TOKENS_PER_IMAGE, seen: size }),
  'gemini-2': byGeminiTiles,
  'gemini-3': byGeminiBudget,
  qwen: byQwenCells,
  flat: ({ tokens }, size): Resized => ({ tokens, seen: size }),
};

export function billImage(billing: Billing, size: Size): ImageBill {
  const { tokens, overhead = 0, seen } = applyRule(billing.rule, billing, size);
  return { tokens, overhead: overhead + (billing.perImage ?? 0), seen };
}

/** All that an image adds to a request's input. */
export function billedTokens(billing: Billing, size: Size): number {
  const { tokens, overhead } = billImage(billing, size);
  return tokens + overhead;
}

/**
 * The least that some pages can be billed, given what their rule predicts. Google documents Gemini 2 as one tile and
 * a rough number of crops, and its own API is reported to bill the one alone (googleapis/python-genai#1349).
 */
export function leastImageTokens(billing: Billing, predicted: number, pages: number): number {
  return billing.rule === 'gemini-2'
    ? Math.min(predicted, pages * billedTokens(billing, { width: 1, height: 1 }))
    : predicted;
}

/** Whether the provider scales the image down because it is too large. */
export function shrinks(billing: Billing, size: Size): boolean {
  const { seen, snapped } = applyRule(billing.rule, billing, size);
  return !snapped && (seen.width < size.width || seen.height < size.height);
}

function applyRule<Name extends Billing['rule']>(
  rule: Name,
  billing: BillingOf<Name>,
  { width, height }: Size,
): Resized {
  return RULES[rule](billing, { width, height });
}

function byPatches(billing: BillingOf<'patch'>, size: Size): Resized {
  const { multiplier, cell = PATCH, maxSide = Infinity, minPatches = 0, maxPatches = Infinity } = billing;
  const fitted = fitInside(size, maxSide);
  const seen = cells(fitted, cell) > maxPatches ? fitPatches(fitted, cell, maxPatches) : fitted;
  return { tokens: multiplied(Math.max(minPatches, cells(seen, cell)), multiplier), seen };
}

function fitPatches(size: Size, cell: number, maxPatches: number): Size {
  const long = Math.max(size.width, size.height);
  const scale = Math.sqrt((cell * cell * maxPatches) / (size.width * size.height));
  const toWholePatches = (side: number): number => (floor((side * scale) / cell) * cell) / side;
  // A strip thinner than one patch has no whole row to round down to, so its length takes the budget.
  return scaled(size, Math.min(toWholePatches(size.width), toWholePatches(size.height), (maxPatches * cell) / long));
}

function byTiles(billing: BillingOf<'tile'>, size: Size): Resized {
  const { base, perTile, cell = TILE.cell, maxSide = TILE.maxSide, maxShortSide = TILE.maxShortSide } = billing;
  // At low detail no tile is billed, and the model gets one thumbnail.
  const fitted = fitInside(size, perTile === 0 ? cell : maxSide);
  const seen = scaled(fitted, Math.min(1, maxShortSide / Math.min(fitted.width, fitted.height)));
  return { tokens: base + perTile * cells(seen, cell), seen };
}

function byClaudeCells(billing: BillingOf<'anthropic'>, size: Size): Resized {
  const tier = CLAUDE_TIERS[billing.tier];
  const { cell = CLAUDE.cell, maxSide = tier.maxSide, maxTokens = tier.maxTokens } = billing;
  const fits = (side: number): boolean => cells(fitInside(size, side), cell) <= maxTokens;
  const seen = fitInside(size, fits(maxSide) ? maxSide : lastThatHolds({ yes: 1, no: maxSide }, fits));
  return { tokens: cells(seen, cell), overhead: CLAUDE.blockOverhead, seen };
}

function byGeminiTiles({ perTile = GEMINI.tileTokens }: BillingOf<'gemini-2'>, size: Size): Resized {
  const { width, height } = size;
  const tiles =
    Math.max(width, height) <= GEMINI.singleTileSide ? 1 : cells(size, floor(Math.min(width, height) / 1.5));
  return { tokens: tiles * perTile, seen: size };
}

function byGeminiBudget({ budget = GEMINI.defaultBudget, cell }: BillingOf<'gemini-3'>, size: Size): Resized {
  const aspect = size.width / size.height;
  const [columns, rows] = [floor(Math.sqrt(budget * aspect)), floor(Math.sqrt(budget / aspect))];
  const tokens = Math.min(budget, columns * rows);
  if (cell === undefined) return { tokens, seen: size };
  const snapped = size.width * size.height <= budget * cell * cell;
  return { tokens, seen: { width: columns * cell, height: rows * cell }, snapped };
}

function byQwenCells(billing: BillingOf<'qwen'>, size: Size): Resized {
  const { cell, multiplier = 1, minTokens = QWEN.minTokens, maxTokens = QWEN.maxTokens } = billing;
  const onGrid = (toCells: (exact: number) => number): Size => ({
    width: Math.max(1, toCells(size.width / cell)) * cell,
    height: Math.max(1, toCells(size.height / cell)) * cell,
  });
  const scaleFor = (tokens: number): number => cell * Math.sqrt(tokens / (size.width * size.height));
  let seen = onGrid(roundHalfToEven);
  const isTooLarge = cells(seen, cell) > maxTokens;
  if (isTooLarge) seen = onGrid((exact) => floor(exact * scaleFor(maxTokens)));
  else if (cells(seen, cell) < minTokens) seen = onGrid((exact) => Math.ceil(exact * scaleFor(minTokens) - EPSILON));
  return { tokens: multiplied(cells(seen, cell), multiplier), seen, snapped: !isTooLarge };
}

function multiplied(count: number, multiplier: number): number {
  return Math.ceil(count * multiplier - EPSILON);
}

function cells({ width, height }: Size, side: number): number {
  return Math.ceil(width / side) * Math.ceil(height / side);
}

function fitInside({ width, height }: Size, maxSide: number): Size {
  const long = Math.max(width, height);
  const fit = (side: number): number => (long <= maxSide ? side : Math.max(1, Math.round((side * maxSide) / long)));
  return { width: fit(width), height: fit(height) };
}

function scaled({ width, height }: Size, scale: number): Size {
  return { width: floor(width * scale), height: floor(height * scale) };
}

/** Rounds down, but never to nothing. */
function floor(value: number): number {
  return Math.max(1, Math.floor(value + EPSILON));
}

function roundHalfToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

const FULL_PAGE: Size = { width: 768, height: 1932 };

/** The page with the most pixels, up to a full one, that reaches the model at its own scale. */
export function largestPage(billing: Billing): Size {
  // These rules resample each side to whole cells, which would squeeze a page that ends just past one.
  const cell = billing.rule === 'qwen' || billing.rule === 'gemini-3' ? (billing.cell ?? 1) : 1;
  const step = cell <= FULL_PAGE.width ? cell : 1;
  const maxSteps = Math.floor(FULL_PAGE.height / step);
  let best: Size = { width: 1, height: 1 };
  const area = ({ width, height }: Size): number => width * height;
  const widest = FULL_PAGE.width - (FULL_PAGE.width % step);
  for (let width = widest; width * maxSteps * step > area(best); width -= step) {
    const steps = lastThatHolds(
      { yes: 0, no: maxSteps + 1 },
      (count) => !shrinks(billing, { width, height: count * step }),
    );
    const page = { width, height: steps * step };
    if (area(page) > area(best)) best = page;
  }
  return best;
}
