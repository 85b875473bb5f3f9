import { meanBy, sumBy } from '../../base/numbers.js';
import type { Usage } from '../../core/usage/usage.js';
import { priceUsage, ratesFor, totalUsd } from '../../models/prices.js';
import type { Tariff } from '../../models/tariffs.js';
import { countRereads, type Marks, MISS_CAUSES, type MissCause } from './marks.js';

export interface Misses {
  count: number;
  /** Above what reading the same tokens from the cache would have cost. */
  usd: number;
}

export interface Shrinks {
  count: number;
  /** The rereads in the ten requests from one on, less those in the ten before: the mean, or null if none has both. */
  extraRereads: number | null;
}

/** What really happened in some logged requests. Dollars leave out the requests that have no price. */
export interface Audit {
  /** The requests whose calls only looked, mostly at lines that the thread had already held, and their whole price. */
  rereads: { requests: number; usd: number };
  /** The prompts that were over 10% smaller than the one before, for no reason that the log gives. */
  repacks: Shrinks;
  /** The times that the agent replaced its history with a summary. */
  compactions: Shrinks;
  /** The requests that read under half of the prompt before from the cache, in all and by their likely cause. */
  cacheMisses: Misses & { causes: Record<MissCause, Misses> };
  /** The extra requests for each 100 packed, as `--rereads` takes them. Null until a repack has its `extraRereads`. */
  ownRereads: number | null;
  /** A proxy had already packed the history. */
  isPacked: boolean;
}

export interface MarkedCharge {
  marks?: Marks;
  usage: Usage;
  tariff?: Tariff;
}

export function auditOf(charges: readonly MarkedCharge[]): Audit {
  const marks = charges.map((charge) => charge.marks).filter((each) => each !== undefined);
  const rereads = charges.filter((charge) => charge.marks?.isReread);
  const misses = charges.filter((charge) => charge.marks?.miss);
  const causedBy = (cause: MissCause): Misses => missesOf(misses.filter((each) => each.marks?.miss?.cause === cause));
  const causes = Object.fromEntries(MISS_CAUSES.map((cause) => [cause, causedBy(cause)])) as Record<MissCause, Misses>;
  const repacks = shrinksOf(marks, 'repack');
  return {
    rereads: {
      requests: rereads.length,
      usd: sumBy(rereads, ({ usage, tariff }) => (tariff ? totalUsd(priceUsage(usage, tariff)) : 0)),
    },
    repacks,
    compactions: shrinksOf(marks, 'compaction'),
    cacheMisses: { ...missesOf(misses), causes },
    ownRereads: repacks.extraRereads === null ? null : rereadRate(marks),
    isPacked: marks.some(({ packing }) => packing),
  };
}

function shrinksOf(marks: readonly Marks[], kind: Marks['shrink']): Shrinks {
  const shrinks = marks.filter(({ shrink }) => shrink === kind);
  const extras = shrinks.flatMap(({ extraRereads }) => extraRereads ?? []);
  return { count: shrinks.length, extraRereads: extras.length > 0 ? meanBy(extras, Number) : null };
}

function missesOf(misses: readonly MarkedCharge[]): Misses {
  return { count: misses.length, usd: sumBy(misses, missUsd) };
}

/** The missed tokens were paid for like the rest of what was not read: written, uncached, or some of each. */
function missUsd({ marks, usage, tariff }: MarkedCharge): number {
  if (!tariff || !marks?.miss) return 0;
  const { uncached, cacheWrite } = priceUsage(usage, tariff);
  const paid = (uncached + cacheWrite) / (usage.input - usage.cacheRead);
  return marks.miss.tokens * (paid - ratesFor(tariff, usage.input).cacheRead);
}

/**
 * The usual share of rereads is that of the requests just before a repack. A request after the first repack is extra
 * if it must be taken away to bring the share down to that. Null if the agent did nothing but reread.
 */
function rereadRate(marks: readonly Marks[]): number | null {
  const justBefore = marks.filter(({ packing }) => packing?.isJustBefore);
  const usual = countRereads(justBefore) / justBefore.length;
  const countExtra = (some: readonly Marks[]): number => {
    const after = some.filter(({ packing }) => packing?.isAfterFirst);
    return Math.max(0, (countRereads(after) - usual * after.length) / (1 - usual));
  };
  const packed = marks.filter(({ packing }) => packing?.isBeforeLast);
  const rate = Math.round((100 * countExtra(marks)) / (packed.length - countExtra(packed)));
  return usual < 1 && Number.isFinite(rate) ? rate : null;
}
