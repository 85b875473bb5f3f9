import { countTo } from '../../base/collections.js';
import { baselineArm, TEXT_ARM } from '../../core/protocol.js';
import type { FailureCount, Recheck, RecheckVerdict } from '../../core/results/recheck.js';
import type { Ledger } from '../../journal/ledger.js';
import { armSlot, type TrialKey } from '../../journal/records.js';
import { controlFails } from '../../scoring/bar.js';
import { listBills, runBilling, servingModels } from '../../scoring/delivery.js';
import {
  meanChars,
  type ScoredTrial,
  type TrialScorer,
  trialScorer,
  unpackedTrials,
} from '../../scoring/scored-trials.js';
import { failureShares, type ProbeCriterion, readCriteria } from '../certify/criteria.js';
import { RecheckTest, ruledOutRate, TEXT_CASES } from './bets.js';
import { billChange, modelChange } from './changes.js';

/** Where a recheck stands. */
export interface RecheckState {
  verdict: RecheckVerdict;
  recheck: Recheck;
  test: RecheckTest;
  /** What the verdict rests on: the arm's cases up to the one that decided it, and those asked as text. */
  own: ScoredTrial[];
  asText: ScoredTrial[];
  /** The trials to have outstanding now; none once the recheck is over. */
  next: TrialKey[];
}

interface RecheckStop {
  obstacle: Recheck['obstacle'];
  next?: TrialKey[];
}

// Timeouts can lead to neither verdict, and each takes long.
const MOST_TIMEOUTS = 3;

function hasTimedOut({ exchanges }: ScoredTrial): boolean {
  return exchanges.some(({ timedOut }) => timedOut);
}

function countFailures(trials: readonly ScoredTrial[], { covers, fails }: ProbeCriterion): FailureCount {
  const covered = trials.flatMap(({ probes }) => probes.filter(covers));
  return { count: covered.filter(fails).length, total: covered.length };
}

/** Reads the verdict off a recheck's journal. The live run and every later report go through here, so they agree. */
export class Rechecker {
  readonly arm: string;
  readonly score: TrialScorer;

  constructor(
    private readonly ledger: Ledger,
    deadlineMs?: number,
  ) {
    this.arm = ledger.manifest.protocol.arms[0] ?? '';
    this.score = trialScorer(ledger, deadlineMs);
  }

  ownTrial(number: number): TrialKey {
    return { case: armSlot(this.arm, number).case, arm: this.arm };
  }

  /** The arm's own case, which gives a billed saving too, unless the reader would remember it. */
  textTrial(number: number): TrialKey {
    const { separateCases } = this.ledger.manifest.protocol;
    return { case: armSlot(separateCases ? TEXT_ARM : this.arm, number).case, arm: TEXT_ARM };
  }

  /** `inRounds` is for a reader whose replies come later, who is better served by few large rounds. */
  state(inRounds = false): RecheckState {
    const basis = this.ledger.manifest.protocol.recheck;
    const { limits, criteria } = readCriteria(this.ledger);
    const test = new RecheckTest(criteria, limits.alpha);
    const own: ScoredTrial[] = [];
    let timeouts = 0;
    while (test.outcome === undefined && timeouts < MOST_TIMEOUTS) {
      const trial = this.score(this.ownTrial(own.length + 1));
      if (!trial?.done) break;
      own.push(trial);
      timeouts += Number(hasTimedOut(trial));
      test.add({ failures: failureShares(trial.probes, criteria), timedOut: hasTimedOut(trial) });
    }
    const asText = countTo(TEXT_CASES)
      .flatMap((number) => this.score(this.textTrial(number)) ?? [])
      .filter(({ done }) => done);
    const { results } = test;
    const rows = criteria.map((criterion, index) => ({
      name: criterion.name,
      shape: criterion.shape,
      limit: criterion.limit,
      ruledOut: ruledOutRate(criterion.limit),
      failures: countFailures(own, criterion),
      asText: countFailures(asText, criterion),
      result: results[index] ?? 'open',
    }));

    const stop = (): RecheckStop => {
      if (servingModels([...own, ...asText]).length > 1) return { obstacle: 'delivery' };
      if (test.outcome === 'intact') return { obstacle: null };
      if (test.outcome === 'broken') return this.#ruleOutSetup(own, asText, rows);
      if (timeouts >= MOST_TIMEOUTS) return { obstacle: 'timeouts' };
      if (test.outcome === 'caseLimit') return { obstacle: 'trialLimit' };
      const ahead = inRounds ? Math.min(test.casesToClear, test.caseLimit - test.cases) : test.casesAhead;
      return { obstacle: 'unfinished', next: countTo(ahead).map((number) => this.ownTrial(own.length + number)) };
    };
    const { obstacle, next = [] } = stop();
    const failed = basis?.chars === undefined ? 'broken' : 'limited';
    return {
      verdict: obstacle !== null ? 'undecided' : test.outcome === 'broken' ? failed : 'intact',
      recheck: {
        number: basis?.number ?? 1,
        arm: this.arm,
        chars: basis?.chars ?? null,
        alpha: limits.alpha,
        cases: own.length,
        caseChars: meanChars(own),
        criteria: rows,
        obstacle,
        modelChange: modelChange(basis, own),
        billChange: billChange(basis, own),
      },
      test,
      own,
      asText,
      next: next.filter((key) => !this.ledger.isDone(key)),
    };
  }

  /** An alarm stands only if the pages reached the model, and the same questions can be answered from text. */
  #ruleOutSetup(
    own: readonly ScoredTrial[],
    asText: readonly ScoredTrial[],
    criteria: Recheck['criteria'],
  ): RecheckStop {
    const { protocol } = this.ledger.manifest;
    const keys = countTo(TEXT_CASES).map((number) => this.textTrial(number));
    // A proxy's bill can be read only beside that of the same conversation unpacked.
    const baseline = baselineArm(protocol, this.arm);
    if (baseline !== TEXT_ARM && listBills(own).length > 0) keys.push({ ...this.ownTrial(1), arm: baseline });
    if (keys.some((key) => !this.ledger.isDone(key))) return { obstacle: 'unfinished', next: keys };

    const { check, faults, calibration } = runBilling([...own, ...asText], protocol);
    const undelivered = check.faults(listBills([...own, ...unpackedTrials(own)]));
    if (faults.length + undelivered.length > 0) return { obstacle: 'delivery' };
    if (calibration) return { obstacle: 'unfinished', next: [calibration] };
    // The control's own bar is coarse, and text that misses a third of one shape passes it.
    const breaksAsText = criteria
      .filter(({ result }) => result === 'broken')
      .every(({ asText: { count, total }, limit }) => count > limit * total);
    return { obstacle: breaksAsText || controlFails(asText.flatMap(({ probes }) => probes)) ? 'controlFailed' : null };
  }
}
