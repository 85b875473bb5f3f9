import { countTo } from '../../base/collections.js';
import { baselineArm, TEXT_ARM } from '../../core/protocol.js';
import type { Rate } from '../../core/results/arm-summary.js';
import type { Certification, LadderStep } from '../../core/results/summary.js';
import type { Ledger } from '../../journal/ledger.js';
import { armSlot, type TrialKey, trialsOf } from '../../journal/records.js';
import { controlFails } from '../../scoring/bar.js';
import { listBills, runBilling } from '../../scoring/delivery.js';
import { estimateRate, observe } from '../../scoring/rates.js';
import { billedSavings, predictedSavings } from '../../scoring/savings.js';
import { type ScoredTrial, type TrialScorer, trialScorer, unpackedTrials } from '../../scoring/scored-trials.js';
import { failureShares, type ProbeCriterion, readCriteria } from './criteria.js';
import {
  CONTROL_CASES,
  controlSlots,
  type Evidence,
  type LadderResult,
  type Need,
  trialsAhead,
  walkLadder,
} from './ladder.js';
import { ArmOrder, type Order } from './order.js';

/** Where a search for a certificate stands. */
export interface SearchState {
  verdict: LadderResult['verdict'];
  certification: Omit<Certification, 'failures' | 'targets' | 'sizes'>;
  /** What the verdict rests on: the text control, and each arm's trials up to the one that decided it. */
  trials: ScoredTrial[];
  /** The trials to have outstanding now; none once the search is over. */
  next: TrialKey[];
}

const SMALLEST_ROUND = 2;

function ownTrials(arm: string, count: number): TrialKey[] {
  return trialsOf(countTo(count).map((number) => armSlot(arm, number)));
}

/** Reads the verdict off a run's journal. The live run and every later report go through here, so they agree. */
export class Certifier {
  readonly #score: TrialScorer;
  readonly #failures = new WeakMap<ScoredTrial, number[]>();
  readonly #criteria: ProbeCriterion[];
  readonly #plan: Pick<Certification, 'limits' | 'criteria'>;
  readonly order: ArmOrder;

  /** Every arm has packed the control cases by now, which is where its predicted cost comes from. */
  constructor(
    private readonly ledger: Ledger,
    deadlineMs?: number,
  ) {
    const { limits, criteria } = readCriteria(ledger);
    this.#score = trialScorer(ledger, deadlineMs);
    this.#criteria = criteria;
    this.order = new ArmOrder(ledger, (arm) => this.planningTrials(arm));
    this.#plan = {
      limits,
      criteria: criteria.map(({ name, shape, limit, probes }) => ({ name, shape, limit, probes })),
    };
  }

  /** How often these trials failed each criterion. */
  failureRates(trials: readonly ScoredTrial[]): Rate[] {
    const observations = observe(trials, 'case');
    return this.#criteria.flatMap(({ covers, fails }) => {
      const covered = observations.filter(({ probe }) => covers(probe));
      return estimateRate(covered, 'case', ({ probe }) => fails(probe)) ?? [];
    });
  }

  planningTrials(arm: string): ScoredTrial[] {
    return this.#scoreAll(controlSlots().map((slot) => ({ case: slot.case, arm })));
  }

  /** `inRounds` is for a reader whose replies come later, who is better served by few large rounds. */
  state(inRounds = false): SearchState {
    const { protocol } = this.ledger.manifest;
    const control = this.planningTrials(TEXT_ARM);
    const halted = (
      obstacle: Certification['obstacle'],
      next: TrialKey[] = [],
      order = this.order.predicted,
    ): SearchState => ({
      verdict: obstacle === null ? 'none' : 'undecided',
      certification: { ...this.#plan, ...order, steps: [], obstacle },
      trials: control,
      next,
    });
    const isPlanned = protocol.arms.every((arm) => this.planningTrials(arm).some(({ record }) => record));
    if (isPlanned && this.order.widest.ladder.length === 0) return halted(null);
    const owed = this.#owed(trialsOf(controlSlots()));
    if (owed.length > 0) return halted('unfinished', owed);
    if (runBilling(control, protocol).faults.length > 0) return halted('delivery');
    if (controlFails(control.flatMap(({ probes }) => probes))) return halted('controlFailed');
    const order = this.order.settle();
    if ('case' in order) return halted('unfinished', [order]);
    if (order.ladder.length === 0) return halted(null, [], order);

    const rules = { ...this.#plan.limits, criteria: this.#criteria };
    const { verdict, steps, need } = walkLadder(order.ladder, rules, this.#evidence(control, order));
    const trials = [...control, ...steps.flatMap((step) => this.#scoreAll(ownTrials(step.arm, step.trials)))];
    const state = (obstacle: Certification['obstacle'], next: TrialKey[] = []): SearchState => ({
      verdict: obstacle === null ? verdict : 'undecided',
      certification: { ...this.#plan, ...order, steps, obstacle },
      trials,
      next,
    });
    const { faults, calibration } = runBilling(trials, protocol);
    if (faults.length > 0) return state('delivery');
    if (calibration) return state('unfinished', [calibration]);
    const step = steps.at(-1);
    if (need && step) return state('unfinished', this.#trialsFor(need, step, inRounds));
    if (verdict !== 'undecided') return state(null);
    return state(steps.some(({ outcome }) => outcome === 'notDelivered') ? 'delivery' : 'trialLimit');
  }

  #evidence(control: readonly ScoredTrial[], { textRatio }: Order): Evidence {
    const { check } = runBilling(control, this.ledger.manifest.protocol);
    return {
      failures: (arm, number): number[] | undefined => {
        const trial = this.#score({ case: armSlot(arm, number).case, arm });
        if (!trial?.done) return undefined;
        const failures = this.#failures.get(trial) ?? failureShares(trial.probes, this.#criteria);
        this.#failures.set(trial, failures);
        return failures;
      },
      delivered: (arm, count): boolean => {
        const trials = this.#scoreAll(ownTrials(arm, count));
        return check.faults(listBills([...trials, ...unpackedTrials(trials)])).length === 0;
      },
      saves: (arm, count): boolean | undefined => {
        const trials = this.#scoreAll(ownTrials(arm, count));
        // A reader that reports no usage has no bill to compare.
        if (listBills(trials.slice(0, CONTROL_CASES)).length > 0 && this.#owed(this.#billTrials(arm)).length > 0) {
          return undefined;
        }
        return (billedSavings(trials, 0) ?? predictedSavings(trials, textRatio) ?? 0) > 0;
      },
    };
  }

  #trialsFor(need: Need, step: LadderStep, inRounds: boolean): TrialKey[] {
    if (need.for === 'bill') return this.#owed(this.#billTrials(step.arm));
    const ahead = inRounds ? Math.min(Math.max(need.fewest, SMALLEST_ROUND), need.room) : trialsAhead(need, step);
    return this.#owed(ownTrials(step.arm, step.trials + ahead).slice(step.trials));
  }

  #billTrials(arm: string): TrialKey[] {
    return ownTrials(arm, CONTROL_CASES).map((key) => ({
      ...key,
      arm: baselineArm(this.ledger.manifest.protocol, arm),
    }));
  }

  #owed(keys: readonly TrialKey[]): TrialKey[] {
    return keys.filter((key) => !this.ledger.isDone(key));
  }

  #scoreAll(keys: readonly TrialKey[]): ScoredTrial[] {
    return keys.flatMap((key) => this.#score(key) ?? []);
  }
}
