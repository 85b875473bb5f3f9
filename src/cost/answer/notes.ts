import { basename } from 'node:path';
import { counted, dollars, someOf, whole } from '../../base/display.js';
import { sumBy } from '../../base/numbers.js';
import type { CostFigures } from '../summary.js';

/** A gap to the stated dollars that is a smaller share of the bill changes no decision. */
const NOTED_GAP = 0.01;

const DESCRIBE_IT = 'Describe it in a file for --protocol, or reprice with --model.';

/** What a proxy did to the agent, and the rate to charge in place of the default. */
function proxyFindings({ total: { repacks, ownRereads } }: CostFigures): string {
  const made = counted(repacks.count, 'repack');
  if (repacks.extraRereads === null) return `The logs are too short around ${made} to give a rate of rereads.`;
  const step = `${Math.abs(repacks.extraRereads).toFixed(1)} ${repacks.extraRereads < 0 ? 'fewer' : 'more'}`;
  const rate = ownRereads === null ? '' : ` Your own rate of extra rereads is --rereads ${whole(ownRereads)}.`;
  return `Over ${made}, the ten requests after one held ${step} rereads than the ten before.${rate}`;
}

function packedNote(figures: CostFigures): string[] {
  const packed = figures.sessions.filter(({ isPacked }) => isPacked);
  if (packed.length === 0) return [];
  const spent = sumBy(packed, ({ usd }) => usd ?? 0);
  const what = `${counted(packed.length, 'session')}${spent > 0 ? ` (${dollars(spent)})` : ''}`;
  return [
    `No saving is claimed on ${what} whose prompts shrink with no compaction, as when a proxy or pack repacks old history. ${proxyFindings(figures)}`,
  ];
}

/** Why the total is "at least": the cause of the most requests first. */
function missingNotes({ sessions, total, gaps }: CostFigures): string[] {
  if (total.usd === null) return [];
  const unpriced = total.models.filter(({ usd }) => usd === null);
  const unpricedRequests = sumBy(unpriced, ({ missing }) => missing.price);
  const partlyPriced = total.missing.price - unpricedRequests;
  const unbilled = sessions.filter(({ missing, format }) => missing.usage > 0 || format === 'text');
  const logs = unbilled.flatMap(({ files }) => files);
  const where = logs.length === 1 ? basename(logs[0] ?? '') : counted(unbilled.length, 'session');
  const lacking = total.missing.usage > 0 ? ` for ${counted(total.missing.usage, 'request')}` : '';
  const unknown = gaps.unpricedTiers.length > 0 ? `The service tier ${someOf(gaps.unpricedTiers)}` : 'A web search';
  const causes: [requests: number, note: string][] = [
    [
      unpricedRequests,
      `No price is known for ${someOf(unpriced.map(({ model }) => model))}, so the dollars leave out ${counted(unpricedRequests, 'request')}. ${DESCRIBE_IT}`,
    ],
    [
      total.missing.usage || unbilled.length,
      `No usage is recorded${lacking} in ${where}, so the total leaves that out.`,
    ],
    [
      partlyPriced,
      `${unknown} has no known price, so the dollars count ${counted(partlyPriced, 'request')} at the standard price of tokens alone.`,
    ],
    [
      gaps.unreadFiles.length,
      `${someOf(gaps.unreadFiles.map((file) => basename(file)))} could not be read, so the total leaves that out.`,
    ],
  ];
  return causes.sort(([a], [b]) => b - a).flatMap(([requests, note]) => (requests > 0 ? note : []));
}

/** What the figures leave out or may get wrong, the gravest first. */
export function costNotes(figures: CostFigures): string[] {
  const { unknownImageBilling, assumedImageBilling } = figures.gaps;
  const gap = figures.total.statedGapUsd ?? 0;
  const notes = [
    ...packedNote(figures),
    ...missingNotes(figures),
    unknownImageBilling.length > 0 &&
      `What images cost on ${someOf(unknownImageBilling)} is unknown, so pages save nothing on those requests. ${DESCRIBE_IT}`,
    assumedImageBilling.length > 0 &&
      `What images cost on ${someOf(assumedImageBilling)} is assumed from the nearest known model. "pxrecall calibrate" measures it.`,
    Math.abs(gap) > NOTED_GAP * (figures.total.usd ?? 0) &&
      `The logs that state dollars state ${dollars(Math.abs(gap))} ${gap > 0 ? 'more' : 'less'} than their requests come to at list prices. A log's total can cover calls that it has no record of, and its prices can differ.`,
    figures.total.unfinished > 0 &&
      `The output of ${counted(figures.total.unfinished, 'request')} was not counted in the log, so the total leaves that out.`,
  ];
  return notes.filter((note) => note !== false);
}
