import type { Arm } from '../../core/arm.js';
import type { Model } from '../../core/model.js';
import type { Dollars } from '../../models/prices.js';
import { priceUsage, totalUsd } from '../../models/prices.js';
import type { PriceList, Tariff } from '../../models/tariffs.js';
import { type LoggedRequest, OPENING_OUTPUT } from '../../transcripts/usage.js';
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
export interface Charge
  extends Pick<LoggedRequest, 'kind' | 'thread' | 'time' | 'isCopy' | 'isUnfinished' | 'usage' | 'statedUsd'> {
  file: string;
  format: string;
  model: ReplayModel;
  /** Absent when the model has no price, or the request no usage. */
  tariff?: Tariff;
  /** False for one from before `--since`, and for a copy whose original was found later. */
  isCounted: boolean;
  marks?: Marks;
  /** Absent when no arm could be replayed on it, and then `step` means nothing. */
  replayed?: ReplayedChain;
  step: number;
}

/**
 * What each scenario made of a chain's requests, with NaN dollars for one that could not be replayed. A gigabyte of logs
 * has two million of these figures, so they are kept in a few flat arrays: by step, then by scenario.
 */
export class ReplayedChain {
  readonly grossSavedUsd: Float64Array;
  /** What rereads cost at a rate of one extra request in each 100 packed. */
  readonly rereadUsd: Float64Array;
  readonly isRepack: Uint8Array;

  constructor(
    steps: number,
    readonly scenarios: number,
  ) {
    this.grossSavedUsd = new Float64Array(steps * scenarios).fill(Number.NaN);
    this.rereadUsd = new Float64Array(steps * scenarios);
    this.isRepack = new Uint8Array(steps * scenarios);
  }

  set(step: number, scenario: number, figures: { grossSavedUsd: number; rereadUsd: number; isRepack: boolean }): void {
    const at = step * this.scenarios + scenario;
    this.grossSavedUsd[at] = figures.grossSavedUsd;
    this.rereadUsd[at] = figures.rereadUsd;
    this.isRepack[at] = Number(figures.isRepack);
  }

  claimNoSaving(): void {
    for (const figures of [this.grossSavedUsd, this.rereadUsd, this.isRepack]) figures.fill(0);
  }
}

/** What a scenario saves on a request at this rate of rereads, or NaN. */
export function savedOn(charge: Charge, scenario: number, rereads: number): number {
  const { replayed, step } = charge;
  const gross = replayed?.grossSavedUsd[step * replayed.scenarios + scenario] ?? Number.NaN;
  return gross - rereads * rereadUsdOn(charge, scenario);
}

export function rereadUsdOn({ replayed, step }: Charge, scenario: number): number {
  return replayed?.rereadUsd[step * replayed.scenarios + scenario] ?? 0;
}

export function repacksAt({ replayed, step }: Charge, scenario: number): boolean {
  return replayed?.isRepack[step * replayed.scenarios + scenario] === 1;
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

/** Whether its output was never counted. A copy of the request, or a stream's total, may have supplied the count. */
export function lacksOutput({ isUnfinished, usage }: Charge): boolean {
  return isUnfinished === true && usage.output <= OPENING_OUTPUT;
}
