import { counted } from '../../base/display.js';
import { isControl } from '../../core/protocol.js';
import type { ArmSummary, Summary } from '../../core/summary.js';
import { rateCell } from '../../report/tables/table.js';
import { CHECK_CONTROL, CONTROL_FAILED, FIX_DELIVERY, sample, saving, type Verdict } from '../wording.js';

/** Up to this many probes an arm, the pass or fail is the news; past it, the rates are. */
const ONE_BATTERY = 6;

function sweepHeadline(summary: Summary, tested: readonly ArmSummary[], candidate: ArmSummary | undefined): string {
  const gated = summary.arms.filter(({ gate }) => gate !== null);
  const gates = gated.length > 0 ? `Gate: ${gated.map(({ arm, gate }) => `${arm} ${gate}`).join(', ')}. ` : '';
  if (summary.controlFailed) return gates + CONTROL_FAILED;
  if (tested.length === 0) return gates.trim() || 'Only controls were run.';
  const usable = tested.filter(({ delivery }) => delivery.length === 0);
  if (usable.length === 0) return `${gates}Inconclusive: the model was not given what was sent.`;
  const saves = usable.filter(({ savings }) => (savings ?? 0) > 0);
  const [best] = saves.toSorted(
    (a, b) => (b.rates?.recall?.rate ?? 0) - (a.rates?.recall?.rate ?? 0) || (b.savings ?? 0) - (a.savings ?? 0),
  );
  const lead = candidate ?? best;
  const isLarge = lead?.rates?.recall && lead.rates.correct.total > ONE_BATTERY;
  const rates =
    lead && isLarge
      ? `${candidate ? '' : 'Best recall with a saving: '}${lead.arm} recalled ${rateCell(lead.rates?.recall)} and saves ${saving(lead)}. `
      : '';
  if (usable.every(({ verdict }) => verdict === 'inconclusive')) {
    return `${gates}Inconclusive: the bill does not bear out the predicted saving.`;
  }
  if (candidate === undefined) {
    return `${gates}${rates}No arm passed the bar of every answer right and a positive saving.`;
  }
  const named = isLarge ? 'It is' : `${candidate.arm} saves ${saving(candidate)} and is`;
  const standing =
    candidate.gate === 'STOP'
      ? ' the bar, but its gate is STOP'
      : ': a candidate for an opt-in profile, not a new default';
  return `${gates}${rates}${named} the cheapest arm that passed${standing}.`;
}

function afterSweep({ controlFailed, client, cases, candidate }: Summary, tested: readonly ArmSummary[]): string {
  if (tested.some(({ delivery }) => delivery.length > 0)) return FIX_DELIVERY;
  if (controlFailed) return CHECK_CONTROL;
  if (tested.some(({ verdict }) => verdict === 'inconclusive'))
    return 'Run it beside the text arm, whose bill settles the saving.';
  if (client === 'ocr') return 'To measure a real model, name it with --model and leave out --client.';
  if (cases.source === 'catalogue') {
    return 'Read the misses, and sharpen the descriptions of the sources that were confused.';
  }
  if (tested.some(({ arm, compaction }) => arm === candidate && compaction && compaction.ms !== null)) {
    return 'Repeat it with more --trials before you rely on it; certify takes no arm that needs a model to compact.';
  }
  if (candidate !== null) return 'Run "pxrecall certify" before you rely on it.';
  return 'Try larger cells or a factsheet, or let "pxrecall certify" search for a safe arm.';
}

export function swept(summary: Summary): Verdict {
  const tested = summary.arms.filter(({ arm }) => !isControl(arm));
  const candidate = tested.find(({ arm }) => arm === summary.candidate);
  const recall = candidate?.rates?.recall;
  const howLittle = recall
    ? `A small sample proves little: ${recall.count} right of ${recall.total}${summary.unit === 'case' ? `, from only ${counted(candidate.trials.done, 'case')},` : ''} is consistent with a true recall of ${Math.floor(recall.low * 100)}%.`
    : 'A small sample proves little: read the 95% intervals, not only the verdicts.';
  return {
    headline: sweepHeadline(summary, tested, candidate),
    basis: [...sample(summary), howLittle],
    next: [afterSweep(summary, tested)],
  };
}
