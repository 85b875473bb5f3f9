import type { Arm } from '../../core/arm.js';
import type { Model } from '../../core/model.js';
import type { Dollars } from '../../models/prices.js';
import { priceUsage, totalUsd } from '../../models/prices.js';
import type { PriceList, Tariff } from '../../models/tariffs.js';
import type { LoggedRequest } from '../../transcripts/usage.js';
import type { Marks } from '../audit/marks.js';
import type { PageCounter } from '../replay/packing.js';

/** The model that a request is priced as. */
export interface ReplayModel {
  id: string;
  /** Absent for one that is known only from a price list, or not at all. */
  described?: Model;
  /** Absent when its price is unknown. */
  prices?: PriceList;
  /** Absent when its image billing is unknown. */
  pages?: PageCounter;
  arms: ReadonlyMap<string, Arm>;
}

/** What is kept of a logged request. */
export interface Charge extends Pick<LoggedRequest, 'kind' | 'thread' | 'time' | 'isCopy' | 'usage' | 'statedUsd'> {
  file: string;
  format: string;
  model: ReplayModel;
  /** Absent when the model has no price, or the request no usage. */
  tariff?: Tariff;
  /** False for one from before `--since`, and for a copy whose original was found later. */
  isCounted: boolean;
  marks?: Marks;
  /** Absent when no arm could be replayed on it. */
  replayed?: ReplayedDollars;
}

/** The lists of dollars go by scenario, and hold NaN for one that could not be replayed. */
interface ReplayedDollars {
  grossSavedUsd: number[];
  /** For one extra request in each 100 packed. */
  rereadUsd: number[];
  /** The scenarios that repack at this request. */
  repacks?: number[];
}

/** What a scenario saves on a request at this rate of rereads, or NaN. */
export function savedOn({ replayed }: Charge, scenario: number, rereads: number): number {
  return (replayed?.grossSavedUsd[scenario] ?? Number.NaN) - rereads * (replayed?.rereadUsd[scenario] ?? 0);
}

export function dollarsOf({ kind, usage, tariff }: Charge): Dollars | undefined {
  // Many short prompts do not add up to a long one.
  return tariff && priceUsage(usage, tariff, kind === 'sum' ? 0 : usage.input);
}

/** Zero when the price is unknown. */
export function usdOf(charge: Charge): number {
  const dollars = dollarsOf(charge);
  return dollars ? totalUsd(dollars) : 0;
}

/** Whether its model, its service tier or its searches have no known price. */
export function lacksPrice({ kind, usage, tariff }: Charge): boolean {
  if (kind === 'missing') return false;
  return !tariff || tariff.unpricedTier !== undefined || (!!usage.searches && tariff.searchUsd === undefined);
}
