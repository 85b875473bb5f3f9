import { counted } from '../../base/display.js';
import { isControl } from '../../core/protocol.js';
import type { ArmSummary, Conclusion, Tone } from '../../core/summary.js';
import { rateCell } from '../../report/tables/table.js';
import { CHECK_CONTROL, CONTROL_FAILED, FIX_DELIVERY, sample, saving, unfinished } from '../conclusion.js';
import type { Figures } from '../methods.js';

/** Up to this many probes an arm, the pass or fail is the news; past it, the rates are. */
const ONE_BATTERY = 6;

type Title = [words: string, tone: Tone];

const GATES = [
  ['GO', 'good'],
  ['PILOT', 'open'],
  ['STOP', 'bad'],
] as const;

/** A declared gate is the user's own test, so its best result leads, with the cheapest arm that has it. */
function gateTitle(arms: readonly ArmSummary[]): Title | undefined {
  const cheapestFirst = arms.toSorted((a, b) => (b.savings ?? 0) - (a.savings ?? 0));
  for (const [level, tone] of GATES) {
    const arm = cheapestFirst.find(({ gate }) => gate === level)?.arm;
    if (arm !== undefined) return [level === 'STOP' ? 'Stopped at the gate' : `${level} for ${arm}`, tone];
  }
  return undefined;
}

function sweepTitle({ arms, candidate, controlFailed }: Figures): Title {
  const tested = arms.filter(({ arm }) => !isControl(arm));
  if (tested.length === 0) return gateTitle(arms) ?? ['Controls only', 'open'];
  if (tested.every(({ verdict }) => verdict === 'inconclusive') || controlFailed) return ['Inconclusive', 'open'];
  return gateTitle(tested) ?? (candidate === null ? ['No arm passed', 'bad'] : [`Candidate: ${candidate}`, 'good']);
}

function sweepHeadline(summary: Figures, tested: readonly ArmSummary[], candidate: ArmSummary | undefined): string {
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

function afterSweep({ controlFailed, client, cases, candidate }: Figures, tested: readonly ArmSummary[]): string {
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
  if (tested.length > 0 && tested.every(({ proxy }) => proxy))
    return 'Read the misses, then try other settings in the proxy\'s "env".';
  return 'Try larger cells or a factsheet, or let "pxrecall certify" search for a safe arm.';
}

export function concludeSweep(summary: Figures): Conclusion {
  if (summary.status !== 'complete') return unfinished(summary);
  const [title, tone] = sweepTitle(summary);
  const tested = summary.arms.filter(({ arm }) => !isControl(arm));
  const candidate = tested.find(({ arm }) => arm === summary.candidate);
  const recall = candidate?.rates?.recall;
  const howLittle = recall
    ? `A small sample proves little: ${recall.count} right of ${recall.total}${summary.unit === 'case' ? `, from only ${counted(candidate.trials.done, 'case')},` : ''} is consistent with a true recall of ${Math.floor(recall.low * 100)}%.`
    : 'A small sample proves little: read the 95% intervals, not only the verdicts.';
  return {
    title,
    tone,
    headline: sweepHeadline(summary, tested, candidate),
    basis: [...sample(summary), howLittle],
    next: [afterSweep(summary, tested)],
  };
}
