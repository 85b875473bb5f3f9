import { z } from 'zod';
import type { Billing } from '../core/model.js';
import type { Certificate } from '../core/results/certificate.js';
import { isClaude } from './models.js';
import { countColumns, isFontAlone, type PxpipePage } from './page.js';

const count = z.int().nonnegative();
const font = z.enum(['spleen-5x8', 'jetbrains-mono-10', 'jetbrains-mono-12', 'jetbrains-mono-14']);
const style = z.strictObject({
  font,
  cellWBonus: count,
  cellHBonus: count,
  aa: z.boolean(),
  grid: z.boolean(),
  colorCycle: z.boolean(),
});

// pxpipe rejects nothing: it floors a fraction and falls back on an unknown font. So the check has to happen here.
const profileSchema = z.strictObject({
  vision: z.discriminatedUnion('regime', [
    z.strictObject({ regime: z.literal('tile'), base: count, perTile: count }),
    z.strictObject({ regime: z.literal('patch'), multiplier: z.number().positive(), patchCap: count.optional() }),
    z.strictObject({ regime: z.literal('patch28') }),
    z.strictObject({ regime: z.literal('flat'), tokens: count }),
  ]),
  visionTier: z.enum(['high-res', 'standard']).optional(),
  cacheReadRate: z.number().positive().optional(),
  outputRate: z.number().positive().optional(),
  stripCols: count.positive().optional(),
  maxHeightPx: count.positive().optional(),
  style: style.optional(),
  historyStripCols: count.positive(),
  historyStyle: style,
});

export type PxpipeProfile = z.infer<typeof profileSchema>;

const GEMINI_3_BUDGET = 1120;
const GEMINI_2_FULL_PAGE = 2064;
/** pxpipe ignores a rate of zero, and takes its own instead. */
const LEAST_RATE = 1e-6;

/** pxpipe's nearest billing rule, and whether it is the same one. */
export function nearestVisionRule(billing: Billing): { vision: PxpipeProfile['vision']; isExact: boolean } {
  const hasVendorConstants = !['cell', 'perImage', 'maxShortSide', 'maxTokens'].some((key) => key in billing);
  switch (billing.rule) {
    case 'patch':
      return {
        vision: {
          regime: 'patch',
          multiplier: billing.multiplier * (32 / (billing.cell ?? 32)) ** 2,
          patchCap: billing.maxPatches,
        },
        isExact: hasVendorConstants,
      };
    case 'tile':
      return { vision: { regime: 'tile', base: billing.base, perTile: billing.perTile }, isExact: hasVendorConstants };
    case 'anthropic':
      return { vision: { regime: 'patch28' }, isExact: hasVendorConstants };
    case 'flat':
      return { vision: { regime: 'flat', tokens: billing.tokens }, isExact: true };
    case 'xai':
      return { vision: { regime: 'patch', multiplier: 1 }, isExact: false };
    case 'qwen':
      return {
        vision: { regime: 'patch', multiplier: (billing.multiplier ?? 1) * (32 / billing.cell) ** 2 },
        isExact: false,
      };
    case 'gemini-3':
      return { vision: { regime: 'flat', tokens: billing.budget ?? GEMINI_3_BUDGET }, isExact: false };
    case 'gemini-2':
      return { vision: { regime: 'flat', tokens: GEMINI_2_FULL_PAGE }, isExact: false };
  }
}

/** Prices as shares of that of uncached input. Without a discount for the cache, pxpipe's own rate is left in place. */
function relativeRates(rates: Certificate['rates']): Pick<PxpipeProfile, 'cacheReadRate' | 'outputRate'> {
  if (!rates?.input) return {};
  const share = (rate: number): number => Math.max(LEAST_RATE, Number((rate / rates.input).toPrecision(6)));
  return {
    cacheReadRate: rates.cacheRead < rates.input ? share(rates.cacheRead) : undefined,
    outputRate: share(rates.output),
  };
}

export function buildProfile({ protocol, arm, rates }: Certificate, { style, cell }: PxpipePage): PxpipeProfile {
  const { id, billing } = protocol.model;
  const size = arm.page?.size ?? protocol.page;
  const stripCols = countColumns(size, cell);
  const isHistoryOnly = isClaude(id) && isFontAlone(style);
  return profileSchema.parse({
    vision: nearestVisionRule(billing).vision,
    visionTier: billing.rule === 'anthropic' ? billing.tier : undefined,
    ...relativeRates(rates),
    ...(!isHistoryOnly && { stripCols, maxHeightPx: size.height, style }),
    // Without these two, history pages keep pxpipe's built-in geometry.
    historyStripCols: stripCols,
    historyStyle: style,
  });
}
