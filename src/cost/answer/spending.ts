import { counted, dollars, whole } from '../../base/display.js';
import { sumBy } from '../../base/numbers.js';
import type { Dollars } from '../../models/prices.js';
import { MISS_CAUSES, type MissCause } from '../audit/marks.js';
import type { Bill, CostFigures } from '../summary.js';

export const KINDS: readonly (readonly [name: string, kind: keyof Dollars])[] = [
  ['cache reads', 'cacheRead'],
  ['cache writes', 'cacheWrite'],
  ['uncached input', 'uncached'],
  ['output', 'output'],
  ['other fees', 'fees'],
];

export const CAUSES: Record<MissCause, string> = {
  pause: 'after a long pause',
  model: 'after a change of model',
  compaction: 'after a compaction',
  repack: 'after a repack',
  unknown: 'for no logged reason',
};

/** A kind with a smaller share of the bill is left to the tables. */
const NAMED_SHARE = 0.02;
const NAMED_CAUSES = 2;

/** An amount from a bill, with "at least" if the bill leaves something out. For no amount, what is missing. */
export function billedDollars(usd: number | null, { atLeast, missing }: Bill): string {
  if (usd !== null) return `${atLeast ? 'at least ' : ''}${dollars(usd)}`;
  return missing.price > 0 ? 'no price' : 'no usage';
}

function billLine({ total, sessions, repricedAs }: CostFigures, usd: number, byKind: Dollars): string {
  const billed = sessions.filter(({ requests }) => requests > 0);
  const what = `${counted(total.requests, 'request')} in ${counted(billed.length, 'session')}`;
  const amount = billedDollars(usd, total);
  const spent = repricedAs === null ? `cost ${amount}` : `would have cost ${amount} on ${repricedAs}`;
  const kinds = KINDS.filter(([, kind]) => byKind[kind] > NAMED_SHARE * usd);
  const parts = kinds.map(([name, kind]) => `${name} ${dollars(byKind[kind])}`);
  return `${what} ${spent}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}.`;
}

function missesLine({ total: { cacheMisses } }: CostFigures): string[] {
  const { count, usd, causes } = cacheMisses;
  if (usd <= 0) return [];
  const dearest = MISS_CAUSES.filter((cause) => causes[cause].usd > 0)
    .sort((a, b) => causes[b].usd - causes[a].usd)
    .slice(0, NAMED_CAUSES);
  const named = dearest.map(
    (cause) => `${causes[cause].count < count ? `${whole(causes[cause].count)} ` : ''}${CAUSES[cause]}`,
  );
  const others = count - sumBy(dearest, (cause) => causes[cause].count);
  if (others > 0) named.push(counted(others, 'other'));
  return [`${whole(count)} cache miss${count === 1 ? '' : 'es'} cost ${dollars(usd)} of that: ${named.join(', ')}.`];
}

/** Where the money went. Nothing when no dollars are known. */
export function spendingLines(figures: CostFigures): string[] {
  const { usd, usdByKind, rereads } = figures.total;
  if (usd === null || usdByKind === null) return [];
  const reread = `The agent spent ${dollars(rereads.usd)} on ${counted(rereads.requests, 'request')} that reread what it had seen.`;
  return [billLine(figures, usd, usdByKind), ...missesLine(figures), ...(rereads.usd > 0 ? [reread] : [])];
}
