import { InputError } from '../base/errors.js';
import { sumBy } from '../base/numbers.js';
import type { Arm } from '../core/arm.js';
import { POLICIES } from '../core/cost.js';
import type { LogUsage } from '../transcripts/load.js';
import type { LoggedRequest, LoggedUsage } from '../transcripts/usage.js';
import { type Chain, isCacheMiss, promptTokens, splitChains } from './chains.js';
import { measurePages, type PageCost, type PageCounter, remover, type Sample, sampleOf } from './packing.js';
import { SCHEDULES, SHORTEST_REPACKED } from './policies.js';
import { priceUsage, type RateCard } from './rates.js';
import { replayChain } from './replay.js';
import { type Scenario, trackLead } from './scenario.js';

/** The model that a request is priced as. */
export interface ReplayModel {
  id: string;
  /** Absent when its price is unknown. */
  rates?: RateCard;
  /** Absent when its image billing is unknown. */
  pages?: PageCounter;
  /** The relative whose image billing it is taken to share. */
  assumedFrom?: string;
  arms: ReadonlyMap<string, Arm>;
}

export interface TallyOptions {
  arms: readonly string[];
  modelFor(logged: string | undefined): Promise<ReplayModel>;
  /** Every request is priced as one model's, so what the logs say of dollars and service tiers does not apply. */
  isRepriced: boolean;
  /** In milliseconds. An earlier request is history for the later ones, but is not counted. */
  since?: number;
}

/** A request that was counted. */
export interface Charge {
  file: string;
  format: string;
  model: ReplayModel;
  time?: number;
  usage: LoggedUsage;
  serviceTier?: string;
  statedUsd?: number;
  isCacheMiss: boolean;
  /** Dollars by scenario, and NaN where it could not be replayed. */
  saved: number[];
  /** The scenarios that repack at this request. */
  repacks?: number[];
}

export interface TalliedSession {
  files: Set<string>;
  format: string;
  charges: Charge[];
}

export type Log = Omit<LogUsage, 'warnings'>;

export function priceOf({ model, usage, serviceTier }: Charge): { usd: number; inputUsd: number } | undefined {
  return model.rates && priceUsage(usage, model.rates, serviceTier);
}

/** Bills and replays logs one at a time, keeping none of their text. A request that several hold counts once. */
export class Tally {
  readonly scenarios: Scenario[];
  readonly sessions = new Map<string, TalliedSession>();
  readonly maybeImaged = new Set<string>();
  readonly unpricedTiers = new Set<string>();
  readonly warnings: string[] = [];
  readonly #charges = new Map<string, Charge>();

  constructor(readonly options: TallyOptions) {
    this.scenarios = options.arms.flatMap((arm) => POLICIES.map((policy) => ({ arm, policy, lead: [] })));
  }

  async add(log: Log): Promise<void> {
    const { isRepriced, since = 0 } = this.options;
    if (log.requests.length === 0) this.#session(log.source, log);
    const requests = log.requests.map((request) => (isRepriced ? { ...request, serviceTier: undefined } : request));
    const counted = new Map<LoggedRequest, Charge>();
    for (const request of requests) {
      const earlier = this.#charges.get(request.id);
      // A copy may hold a placeholder for the output. Another format's figure may be a share of a total.
      if (earlier?.format === log.format) earlier.usage.output = Math.max(earlier.usage.output, request.usage.output);
      if (earlier || this.#isInOtherFormat(request, log)) continue;
      if ((request.time ?? since) >= since) counted.set(request, await this.#charge(request, log));
    }
    if (counted.size === requests.length) shareStatedTotal([...counted.values()], log.statedUsd);
    const measure = this.#measurer(log);
    for (const chain of splitChains(requests)) await this.#replay(chain, counted, measure);
  }

  /** An export of a session keeps its id, but not those of its requests. */
  #isInOtherFormat({ session, usage }: LoggedRequest, { format }: Log): boolean {
    const known = this.sessions.get(session);
    const isSame = (other: Charge): boolean =>
      other.format !== format &&
      other.usage.cacheRead === usage.cacheRead &&
      promptTokens(other.usage) === promptTokens(usage);
    return known !== undefined && known.format !== format && known.charges.some(isSame);
  }

  #session(id: string, { source, format }: Log): TalliedSession {
    const session = this.sessions.get(id) ?? { files: new Set(), format, charges: [] };
    this.sessions.set(id, session);
    session.files.add(source);
    return session;
  }

  async #charge(request: LoggedRequest, log: Log): Promise<Charge> {
    const { time, usage, serviceTier, statedUsd } = request;
    const model = await this.options.modelFor(request.model);
    const saved = this.scenarios.map(() => Number.NaN);
    const charge = {
      file: log.source,
      format: log.format,
      model,
      time,
      usage: { ...usage },
      serviceTier,
      statedUsd,
      isCacheMiss: false,
      saved,
    };
    const { unpricedTier } = model.rates?.(promptTokens(usage), serviceTier) ?? {};
    if (unpricedTier !== undefined) this.unpricedTiers.add(unpricedTier);
    this.#charges.set(request.id, charge);
    this.#session(request.session, log).charges.push(charge);
    return charge;
  }

  /** Samples the log when the first chain needs it, and measures each model's arm once. */
  #measurer(log: Log): (arm: Arm, pages: PageCounter) => Promise<PageCost | undefined> {
    const costs = new Map<Arm, PageCost>();
    let sample: Sample | null | undefined;
    return async (arm, pages) => {
      if (sample === undefined) sample = this.#sample(log);
      if (sample && !costs.has(arm)) costs.set(arm, await measurePages(arm, sample, pages));
      return costs.get(arm);
    };
  }

  #sample(log: Log): Sample | null {
    try {
      return sampleOf(log.transcript());
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.warnings.push(`${error.message} Its bill is counted, but no page arm was replayed on it.`);
      return null;
    }
  }

  /** The whole chain is replayed, since a resumed session's new requests carry the history of those that it repeats. */
  async #replay(
    chain: Chain,
    counted: ReadonlyMap<LoggedRequest, Charge>,
    measure: (arm: Arm, pages: PageCounter) => Promise<PageCost | undefined>,
  ): Promise<void> {
    const { steps } = chain;
    const charges = steps.map(({ request }) => counted.get(request));
    const first = charges.find(Boolean);
    if (first === undefined) return;
    if (chain.maybeImaged) this.maybeImaged.add(first.file);
    for (const [index, charge] of charges.entries()) if (charge) charge.isCacheMiss = isCacheMiss(chain, index);
    const { rates, pages, arms } = first.model;
    if (rates === undefined) return;
    for (const [index, scenario] of this.scenarios.entries()) {
      const arm = arms.get(scenario.arm);
      if (arm === undefined || (arm.parsed?.page && !pages)) continue;
      const needsPages = arm.parsed?.page && pages && steps.length >= SHORTEST_REPACKED;
      const pageCost = needsPages ? await measure(arm, pages) : undefined;
      if (needsPages && pageCost === undefined) continue;
      const replayed = replayChain(steps, {
        schedule: SCHEDULES[scenario.policy],
        removes: remover(arm, steps, pageCost),
        rates,
      });
      trackLead(scenario, replayed);
      for (const [step, { savedUsd, isRepack }] of replayed.entries()) {
        const charge = charges[step];
        if (charge) charge.saved[index] = savedUsd;
        if (charge && isRepack) charge.repacks = [...(charge.repacks ?? []), index];
      }
    }
  }
}

/** A log's own total can be more than its requests state. The rest is shared among them by price. */
function shareStatedTotal(charges: readonly Charge[], statedUsd: number | undefined): void {
  const rest = (statedUsd ?? 0) - sumBy(charges, (charge) => charge.statedUsd ?? 0);
  if (statedUsd === undefined || Math.abs(rest) < 1e-9) return;
  const weight = (charge: Charge): number => priceOf(charge)?.usd || Number.EPSILON;
  const total = sumBy(charges, weight);
  for (const charge of charges) charge.statedUsd = (charge.statedUsd ?? 0) + (rest * weight(charge)) / total;
}
