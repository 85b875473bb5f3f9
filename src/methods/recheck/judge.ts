import { countTo } from '../../base/collections.js';
import type { CostRange } from '../../core/model.js';
import { TEXT_ARM } from '../../core/protocol.js';
import type { ScoredArm } from '../../core/results/arm-summary.js';
import type { Recheck } from '../../core/results/recheck.js';
import type { Estimate } from '../../core/results/summary.js';
import type { Ledger } from '../../journal/ledger.js';
import { summariseArm, withFrontier } from '../../scoring/arm-summary.js';
import { runBilling } from '../../scoring/delivery.js';
import { estimate, range, spreadOver } from '../../scoring/estimate.js';
import type { ScoredTrial } from '../../scoring/scored-trials.js';
import type { Note } from '../../wording/notes.js';
import type { Reason } from '../../wording/reasons.js';
import type { Judgement } from '../method.js';
import { TEXT_CASES } from './bets.js';
import { Rechecker, type RecheckState } from './rechecker.js';

// A model that fails every probe raises the alarm after about this many cases, and a sound one slips now and then.
const FEWEST_TO_BREAK = 2;
const USUAL_OVER_FLAWLESS = 1.05;

/** Least: the model fails at once. Typical: it is sound. Greatest: the alarm comes with the last case allowed. */
function estimateRecheck({ test, asText }: RecheckState, samples: readonly ScoredTrial[]): Estimate | null {
  const textLeft = TEXT_CASES - asText.length;
  const isAlarmed = test.outcome === 'broken';
  const usual = Math.round(USUAL_OVER_FLAWLESS * test.casesToClear);
  const breaksSooner = FEWEST_TO_BREAK + textLeft < test.casesToClear;
  const own: CostRange = isAlarmed
    ? range(() => 0)
    : {
        least: breaksSooner ? FEWEST_TO_BREAK : test.casesToClear,
        typical: usual,
        greatest: Math.max(usual, test.caseLimit - test.cases),
      };
  const text: CostRange = isAlarmed
    ? range(() => textLeft)
    : { least: breaksSooner ? textLeft : 0, typical: 0, greatest: textLeft };
  const ownSamples = samples.filter(({ arm }) => arm !== TEXT_ARM);
  const textSamples = samples.filter(({ arm }) => arm === TEXT_ARM);
  return textSamples.length > 0 ? estimate([...spreadOver(ownSamples, own), ...spreadOver(textSamples, text)]) : null;
}

export function brokenLimits({ criteria }: Recheck): Reason[] {
  return criteria.flatMap(({ name, result }) => (result === 'broken' ? { code: 'limitBroken', criterion: name } : []));
}

function armVerdict({ verdict, recheck }: RecheckState): Partial<ScoredArm> {
  if (verdict === 'undecided') return { verdict: 'inconclusive', reasonCodes: [{ code: 'undecided' }] };
  if (verdict !== 'intact') return { verdict: 'fail', reasonCodes: brokenLimits(recheck) };
  if (recheck.billChange === null) return { verdict: 'pass', reasonCodes: [] };
  const savings = recheck.billChange.savingsNow;
  const reasonCodes: Reason[] = savings > 0 ? [] : [{ code: 'noSaving' }];
  return { verdict: savings > 0 ? 'pass' : 'fail', reasonCodes, savings, savingsBasis: 'billed' };
}

export function judgeRecheck([ledger]: readonly [Ledger, ...Ledger[]], deadlineMs: number | undefined): Judgement {
  const { protocol, live } = ledger.manifest;
  const rechecker = new Rechecker(ledger, deadlineMs);
  const state = rechecker.state();
  const { verdict, recheck, own, asText } = state;
  const { arm, obstacle, modelChange, billChange } = recheck;
  const samples = [...countTo(TEXT_CASES).map((number) => rechecker.ownTrial(number)), rechecker.textTrial(1)]
    .flatMap((key) => rechecker.score(key) ?? [])
    .filter(({ record }) => record);
  const ownSamples = samples.filter((trial) => trial.arm === arm);
  const trials = live ? [...own, ...asText] : ownSamples;
  const scope = { protocol, unit: 'case' as const, billing: runBilling(trials, protocol) };
  const planned = own.length + Number(state.test.outcome === undefined && obstacle === 'unfinished');
  const shown = own.length > 0 ? own : ownSamples;
  const arms = [
    ...(asText.length > 0 ? [summariseArm(TEXT_ARM, asText, { ...scope, planned: TEXT_CASES })] : []),
    { ...summariseArm(arm, shown, { ...scope, planned }), ...(live && armVerdict(state)) },
  ];
  const notes: Note[] = [];
  if (modelChange) notes.push({ code: 'modelReplaced', ...modelChange });
  // Pages that were dropped on the way are cheap, and no saving.
  if (billChange && obstacle !== 'delivery') notes.push({ code: 'billChanged', arm, ...billChange });
  return {
    unit: 'case',
    estimate: live ? null : estimateRecheck(state, samples),
    left: live && obstacle === 'unfinished' ? estimateRecheck(state, samples) : null,
    controlFailed: obstacle === 'controlFailed',
    candidate: null,
    arms: withFrontier(arms),
    verdict: live ? verdict : null,
    recheck,
    isComplete: obstacle !== 'unfinished',
    notes,
    trials,
    samples,
  };
}
