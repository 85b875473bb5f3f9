import { z } from 'zod';
import { InputError } from '../../base/errors.js';
import type { Billing } from '../../core/model.js';
import { PXPIPE_PAGE_CHARS } from '../../core/protocol.js';
import type { Certificate, ExportedProfile, Target } from '../targets.js';
import { countColumns, type PxpipePage, pxpipePage } from './style.js';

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
  stripCols: count.positive(),
  maxHeightPx: count.positive(),
  style,
  historyStripCols: count.positive(),
  historyStyle: style,
});

type Profile = z.infer<typeof profileSchema>;

const GEMINI_3_BUDGET = 1120;
const GEMINI_2_FULL_PAGE = 2064;
const TRY_TARGET = 'Run "pxrecall certify --target pxpipe", which keeps to arms that it can draw.';

/** pxpipe's nearest billing rule, and whether it is the same one. */
export function nearestVisionRule(billing: Billing): { vision: Profile['vision']; isExact: boolean } {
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

function caveatsFor({ summary, arm, protocol: { model, effort, task } }: Certificate, { style }: PxpipePage): string[] {
  const id = model.id.toLowerCase();
  const isBilled = summary.arms.some((one) => one.arm === arm.name && one.savingsBasis === 'billed');
  const caveats = [
    `pxpipe uses the profile only if ${id} is also listed in PXPIPE_MODELS.`,
    `The key is a prefix: it also captures every model whose id starts with "${id}", and those were not tested.`,
    /gemini-3\.[67]-flash/.test(id) && `pxpipe ignores profile overrides for ${id}, so this value has no effect there.`,
    id.includes('qwen3.8-27b') && 'Any override of qwen3.8-27b removes its cap of 32 images in pxpipe.',
    style.font === 'spleen-5x8'
      ? "ASCII is drawn with pxpipe's exact pixels; the ↵ mark and other non-ASCII glyphs share only its geometry."
      : "JetBrains Mono pages share pxpipe's geometry but not its exact pixels.",
    (style.grid || style.colorCycle) &&
      "The grid's rules and the colours were not matched to pxpipe's pixel for pixel.",
    !arm.page?.reflow &&
      'The arm was not reflowed, and pxpipe reflows in production: its pages will be fuller than those certified.',
    'pxpipe attaches its own factsheet of at most 96 entries. It was not part of this test, and its tokens lower the saving.',
    !nearestVisionRule(model.billing).isExact &&
      `pxpipe has no rule for ${model.billing.rule} billing, so "vision" is its nearest one.`,
    !isBilled && 'The saving is predicted: this run saw no bill.',
    summary.reader !== summary.model &&
      `The pages were ${summary.reader}; nothing shows that ${model.id} gave those answers from raw pixels.`,
    summary.cases.source === 'synthetic' && 'The transcripts were synthetic. Real pages can be harder.',
    (summary.own.task || task.name !== 'full') &&
      `The task was ${task.name}, so the certificate covers only its kinds of value.`,
    effort !== undefined && `It was measured at effort ${effort}, and may not hold at a lower one.`,
  ];
  return [...caveats.filter((caveat) => caveat !== false), ...summary.notes];
}

/** The certified arm of a run as a value for `PXPIPE_GPT_PROFILES`. */
function exportProfile(certificate: Certificate): ExportedProfile {
  const { summary, protocol, arm } = certificate;
  const page =
    protocol.pageChars === PXPIPE_PAGE_CHARS ? pxpipePage(arm) : 'its cap on the characters of a page is fixed';
  if (typeof page === 'string') throw new InputError(`pxpipe cannot draw ${arm.name}: ${page}. ${TRY_TARGET}`);

  const { billing, id } = protocol.model;
  const stripCols = countColumns(protocol.page, page.cell);
  const profile = profileSchema.parse({
    vision: nearestVisionRule(billing).vision,
    visionTier: billing.rule === 'anthropic' ? billing.tier : undefined,
    stripCols,
    maxHeightPx: protocol.page.height,
    style: page.style,
    // Without these two, history pages keep pxpipe's built-in geometry.
    historyStripCols: stripCols,
    historyStyle: page.style,
  });
  const profiles = { [id.toLowerCase()]: profile };
  const { headline, basis } = summary.conclusion;
  return {
    variable: 'PXPIPE_GPT_PROFILES',
    value: JSON.stringify(profiles),
    profiles,
    model: id,
    arm: arm.name,
    protocolHash: summary.protocolHash,
    evidence: [headline, ...basis],
    caveats: caveatsFor(certificate, page),
  };
}

export const pxpipe: Target = { canDraw: (arm) => typeof pxpipePage(arm) !== 'string', export: exportProfile };
