import { sumBy } from '../base/numbers.js';
import { POLICIES } from '../core/results/replay.js';
import { packedThrough } from '../core/schedule.js';
import type { Tariff } from '../models/tariffs.js';
import type { BilledLog } from '../transcripts/load.js';
import { type LoggedRequest, MAIN_THREAD, NO_USAGE } from '../transcripts/usage.js';
import { markRequests } from './audit/marks.js';
import { type Charge, ReplayedChain, type ReplayModel, usdOf } from './bill/charge.js';
import { Copies, isOriginal } from './bill/copies.js';
import { type Chain, splitChains } from './replay/chains.js';
import { tokensSavedBy } from './replay/packing.js';
import { type Measure, PageMeter } from './replay/page-meter.js';
import { SCHEDULES } from './replay/policies.js';
import { type ReplayedRequest, replayChain } from './replay/replay.js';
import { type Scenario, trackLead } from './replay/scenario.js';

export interface TallyOptions {
  arms: readonly string[];
  modelFor(logged: string | undefined): Promise<ReplayModel>;
  /** Every request is priced as one model's, today and on standard terms. */
  isRepriced: boolean;
  /** In milliseconds. An earlier request is history for the later ones, but is not counted. */
  since?: number;
  /** The extra requests to charge for each 100 packed. */
  rereads: number;
}

export interface TalliedSession {
  id: string;
  project?: string;
  files: Set<string>;
  format: string;
  charges: Charge[];
}

export type Log = Omit<BilledLog, 'warnings'>;

/** The dollars that a log states for all its requests. */
interface StatedTotal {
  usd: number;
  charges: Charge[];
  session: TalliedSession;
}

/** Bills and replays logs one at a time, keeping none of their text. A request that several hold counts once. */
export class Tally {
  readonly scenarios: Scenario[];
  readonly #pageMeter = new PageMeter();
  readonly #sessions = new Map<string, TalliedSession>();
  readonly #copies = new Copies<Charge>();
  readonly #statedTotals: StatedTotal[] = [];

  constructor(readonly options: TallyOptions) {
    this.scenarios = options.arms.flatMap((arm) => POLICIES.map((policy) => ({ arm, policy, lead: [] })));
  }

  async add(log: Log): Promise<void> {
    const { requests, statedUsd } = log;
    if (requests.length === 0) this.#session({ session: log.source }, log);
    const counted = new Map<LoggedRequest, Charge>();
    for (const request of requests) {
      if (this.#isKnown(request, log)) continue;
      const charge = this.#charge(request, await this.options.modelFor(request.model), log);
      this.#copies.keep(request, charge);
      if (!charge.isCounted) continue;
      counted.set(request, charge);
      this.#session(request, log).charges.push(charge);
    }
    if (statedUsd !== undefined && requests[0] && counted.size === requests.length) {
      const session = this.#session(requests[0], log);
      this.#statedTotals.push({ usd: statedUsd, charges: [...counted.values()], session });
    }
    const marks = markRequests(log);
    for (const [request, charge] of counted) charge.marks = marks.get(request);
    const measure = this.#pageMeter.measurer(log.sample);
    const chains = splitChains(requests.filter(({ kind }) => kind === 'request'));
    for (const chain of chains) await this.#replay(chain, counted, measure);
  }

  /** The sessions, once every log has been added. */
  finish(): TalliedSession[] {
    for (const total of this.#statedTotals.splice(0)) shareStatedTotal(total);
    return [...this.#sessions.values()].flatMap((session) => {
      const charges = withoutDoubtfulSums(session.charges.filter(({ isCounted }) => isCounted));
      // The bill of a session that a proxy packed holds that saving already.
      if (charges.some(({ marks }) => marks?.packing)) {
        for (const chain of new Set(charges.map(({ replayed }) => replayed))) chain?.claimNoSaving();
      }
      return charges.length > 0 || session.charges.length === 0 ? { ...session, charges } : [];
    });
  }

  /** Whether an earlier log's charge stands for this request. An original takes the place of its copies. */
  #isKnown(request: LoggedRequest, log: Log): boolean {
    const found = this.#copies.find(request);
    const [first] = found;
    if (first === undefined) return this.#isInOtherFormat(request, log);
    const original = found.reduce((best, one) => (isOriginal(one, best) ? one : best), first);
    const isNew = isOriginal(request, original);
    for (const charge of found) if (isNew || charge !== original) charge.isCounted = false;
    // A copy may hold a placeholder for the output. Another format's figure may be a share of a total.
    if (original.format === log.format) {
      const fuller = request.usage.output > original.usage.output ? request.usage : original.usage;
      [request.usage, original.usage] = [fuller, fuller];
    }
    if (!isNew) this.#copies.keep(request, original);
    return !isNew;
  }

  /** An export of a session keeps its id, but not those of its requests. */
  #isInOtherFormat({ session, usage }: LoggedRequest, { format }: Log): boolean {
    const known = this.#sessions.get(session);
    const isSame = (other: Charge): boolean =>
      other.format !== format && other.usage.cacheRead === usage.cacheRead && other.usage.input === usage.input;
    return known !== undefined && known.format !== format && known.charges.some(isSame);
  }

  #session(
    { session: id, project }: Pick<LoggedRequest, 'session' | 'project'>,
    { source, format }: Log,
  ): TalliedSession {
    const session = this.#sessions.get(id) ?? { id, files: new Set(), format, charges: [] };
    this.#sessions.set(id, session);
    session.files.add(source);
    session.project ??= project;
    return session;
  }

  #charge(request: LoggedRequest, model: ReplayModel, { source: file, format }: Log): Charge {
    const { kind, thread, time, isCopy, isUnfinished, usage, statedUsd } = request;
    const { since } = this.options;
    const isCounted = since === undefined || (!isCopy && (time ?? since) >= since);
    const tariff = kind === 'missing' ? undefined : this.#tariff(request, model);
    return {
      kind,
      thread,
      time,
      isCopy,
      isUnfinished,
      usage,
      statedUsd,
      file,
      format,
      model,
      tariff,
      isCounted,
      marks: undefined,
      replayed: undefined,
      step: 0,
    };
  }

  #tariff({ usage, time }: LoggedRequest, { prices }: ReplayModel): Tariff | undefined {
    return this.options.isRepriced ? prices?.({}) : prices?.(usage, time);
  }

  /** The whole chain is replayed, since a resumed session's new requests carry the history of those that it repeats. */
  async #replay(steps: Chain, counted: ReadonlyMap<LoggedRequest, Charge>, measure: Measure): Promise<void> {
    const charges = steps.map(({ request }) => counted.get(request));
    const first = charges.find(Boolean);
    if (first === undefined) return;
    const { pages, arms } = first.model;
    const tariffs = steps.flatMap(({ request }) => this.#tariff(request, first.model) ?? []);
    if (tariffs.length === 0) return;
    let kept: ReplayedChain | undefined;
    for (const [index, scenario] of this.scenarios.entries()) {
      const arm = arms.get(scenario.arm);
      if (arm === undefined || (arm.parsed?.page && !pages)) continue;
      const needsPages = arm.parsed?.page && pages && packedThrough(steps.length - 1) > 0;
      const pageCost = needsPages ? await measure(arm, pages) : undefined;
      if (needsPages && pageCost === undefined) continue;
      const replayed = replayChain(steps, {
        schedule: SCHEDULES[scenario.policy],
        tokensSaved: tokensSavedBy(arm, steps, pageCost),
        tariffs,
      });
      const savings = replayed.map(({ grossSavedUsd, rereadUsd }) => grossSavedUsd - this.options.rereads * rereadUsd);
      if (!first.marks?.packing) trackLead(scenario, savings);
      kept ??= new ReplayedChain(steps.length, this.scenarios.length);
      for (let step = 0; step < steps.length; step++) kept.set(step, index, replayed[step] as ReplayedRequest);
    }
    for (const [step, charge] of charges.entries()) if (charge) Object.assign(charge, { replayed: kept, step });
  }
}

/**
 * A log's own total can be more than its requests state, and covers the sub-agents that have files of their own. The rest
 * is shared among them all by price.
 */
function shareStatedTotal({ usd, charges: own, session }: StatedTotal): void {
  const rest = usd - sumBy(own, ({ statedUsd = 0 }) => statedUsd);
  if (Math.abs(rest) < 1e-9) return;
  const isSubAgent = ({ thread, format, statedUsd }: Charge): boolean =>
    thread !== MAIN_THREAD && format === own[0]?.format && statedUsd === undefined;
  const charges = [...new Set([...own, ...session.charges.filter(isSubAgent)])].filter(({ isCounted }) => isCounted);
  const weight = (charge: Charge): number => usdOf(charge) || Number.EPSILON;
  const total = sumBy(charges, weight);
  for (const charge of charges) charge.statedUsd = (charge.statedUsd ?? 0) + (rest * weight(charge)) / total;
}

/** A sum stands for requests that its own log does not list. A log of the session in another format may list them. */
function withoutDoubtfulSums(charges: Charge[]): Charge[] {
  if (charges.every(({ format }) => format === charges[0]?.format)) return charges;
  return charges.map((charge) =>
    charge.kind === 'sum' ? { ...charge, kind: 'missing', usage: NO_USAGE, tariff: undefined } : charge,
  );
}
