import { counted, percent } from '../base/display.js';
import type { ArmSummary } from '../core/arm-summary.js';
import type { Conclusion } from '../core/conclusion.js';
import { isControl, TEXT_ARM } from '../core/protocol.js';
import type { Figures } from '../core/summary.js';
import { adviceOnCause } from './advice.js';
import { controlFailed, describeSample, notDelivered, recalls, saving, unfinished } from './conclusion.js';
import { anotherRun, type NextStep } from './next-step.js';
import { withoutSources, wordAll } from './reasons.js';

type Finding = Omit<Conclusion, 'basis'>;

/** Up to this many probes an arm, the pass or fail is the news; past it, the rates are. */
const ONE_BATTERY = 6;
/** From this recall on, an arm that missed the bar may still earn a certificate. */
const WORTH_CERTIFYING = 0.9;
const DENSER_ARMS = 'text,focus-7,5x8+reflow,7x10+reflow';
const LARGER_ARMS = 'text,jetbrains-12+reflow,jetbrains-14+reflow,9x12+reflow+factsheet';

const SHARPEN_SOURCES: NextStep = {
  next: ['Read the misses, and sharpen the descriptions of the sources that were confused.'],
};

function saves({ savings, verdict }: ArmSummary): boolean {
  return (savings ?? 0) > 0 && verdict !== 'inconclusive';
}

function recallRate({ rates }: ArmSummary): number {
  return (rates?.recall ?? rates?.correct)?.rate ?? 0;
}

function excess({ savings }: ArmSummary): string {
  return savings !== null && savings < 0 ? `takes ${percent(-savings)} more tokens than text` : 'saves nothing';
}

/** What follows a sweep that found an arm worth keeping. */
function confirm(summary: Figures, { arm, compaction }: ArmSummary): NextStep {
  const { client, cases, task } = summary;
  if (client === 'ocr') {
    return anotherRun('OCR predicts no vision model, so measure a real one.', summary, { client: [] });
  }
  if (cases.source === 'catalogue') return SHARPEN_SOURCES;
  if (compaction && compaction.ms !== null) {
    const advice = 'Repeat it on more cases before you rely on it; certify takes no arm that needs a model to compact.';
    return anotherRun(advice, summary, { trials: ['--trials', String(4 * cases.count)] });
  }
  const advice = `A sweep proves little, so certify ${arm} before you rely on it, on every kind of value.`;
  const sweepOnly = { trials: [], batch: [], shard: [] };
  // A protocol file's task would stand unless the flag replaces it.
  const full = { task: ['--task', task === 'edit' ? task : 'full'] };
  return anotherRun(advice, summary, { ...sweepOnly, ...full, arms: ['--arms', arm] }, 'certify');
}

/** What follows a sweep that found no arm worth keeping. */
function tryOthers(summary: Figures, which: 'denser' | 'larger'): NextStep {
  const tested = summary.arms.filter(({ arm }) => !isControl(arm));
  const cause = which === 'larger' && adviceOnCause(summary, tested.length > 0 ? tested : summary.arms);
  if (cause) return cause;
  if (tested.length > 0 && tested.every(({ proxy }) => proxy)) {
    return anotherRun('Read the misses, and try other settings in the proxy\'s "env".', summary);
  }
  if (which === 'larger' && summary.cases.source === 'catalogue') return SHARPEN_SOURCES;
  return which === 'denser'
    ? anotherRun('Try smaller cells, and reflow, which fills every row.', summary, { arms: ['--arms', DENSER_ARMS] })
    : anotherRun('Try larger cells, or a factsheet.', summary, { arms: ['--arms', LARGER_ARMS] });
}

function keepText(summary: Figures, headline: string, tryNext: 'denser' | 'larger'): Finding {
  return { title: 'Keep sending text', tone: 'open', headline, arm: TEXT_ARM, ...tryOthers(summary, tryNext) };
}

/** A declared gate is the user's own test, so it decides. `arms` are cheapest first. */
function byGate(summary: Figures, arms: readonly ArmSummary[]): Finding {
  const tested = arms.filter(({ arm }) => !isControl(arm));
  const at = (level: string): ArmSummary[] => (tested.length > 0 ? tested : arms).filter(({ gate }) => gate === level);
  const reached = [...at('GO'), ...at('PILOT')];
  const best = reached.find((arm) => saves(arm) || isControl(arm.arm));
  if (best) {
    const { arm, gate, gateReasons } = best;
    const short = gateReasons.length > 0 ? ` It misses GO on ${gateReasons.join(', and ')}.` : '';
    const headline = `It ${recalls(best)}${isControl(arm) ? '' : ` and saves ${saving(best)}`}.${short}`;
    const step =
      isControl(arm) && summary.cases.source !== 'catalogue' ? tryOthers(summary, 'denser') : confirm(summary, best);
    return { ...step, title: `${gate} for ${arm}`, tone: gate === 'GO' ? 'good' : 'open', headline, arm };
  }
  const [dear] = reached;
  if (dear) {
    return keepText(
      summary,
      `${dear.arm} reached ${dear.gate} but ${excess(dear)}, and no arm that saves tokens reached a gate.`,
      'denser',
    );
  }
  const stopped = at('STOP').map(
    ({ arm, gateReasonCodes }) => `${arm} (${wordAll(gateReasonCodes.map(withoutSources)).join(', ')})`,
  );
  const isTextStopped = arms.some(({ arm, gate }) => arm === TEXT_ARM && gate === 'STOP');
  return {
    ...keepText(summary, `${stopped.join(', ')} reached no gate.`, 'larger'),
    title: 'Stopped at the gate',
    tone: 'bad',
    arm: isTextStopped ? null : TEXT_ARM,
  };
}

/** Without a gate, the bar decides on a small sample, and the rates on a large one. `tested` are cheapest first. */
function byBar(summary: Figures, tested: readonly ArmSummary[]): Finding {
  const candidate = tested.find(({ arm }) => arm === summary.candidate);
  if (candidate) {
    const { arm } = candidate;
    const headline = `It ${recalls(candidate)} and saves ${saving(candidate)}. It is the cheapest arm that passed the bar of every answer right and a positive saving: a candidate for an opt-in profile, not a new default.`;
    return { title: `Candidate: ${arm}`, tone: 'good', headline, arm, ...confirm(summary, candidate) };
  }
  const [best] = tested.filter(saves).toSorted((a, b) => recallRate(b) - recallRate(a));
  const [cheapest] = tested;
  if (best === undefined) {
    const why = cheapest && `${cheapest.arm}, the cheapest, ${recalls(cheapest)} but ${excess(cheapest)}.`;
    return keepText(summary, `No arm saves tokens. ${why}`, 'denser');
  }
  const bar = 'No arm passed the bar of every answer right and a positive saving.';
  const figures = `${recalls(best)} and saves ${saving(best)}, the best recall with a saving.`;
  const isLarge = (best.rates?.correct.total ?? 0) > ONE_BATTERY;
  if (isLarge && recallRate(best) >= WORTH_CERTIFYING) {
    const title = `Worth certifying: ${best.arm}`;
    return { title, tone: 'open', headline: `It ${figures} ${bar}`, arm: best.arm, ...confirm(summary, best) };
  }
  return { ...keepText(summary, isLarge ? `${best.arm} ${figures} ${bar}` : bar, 'larger'), tone: 'bad' };
}

function find(summary: Figures): Finding {
  const arms = summary.arms.toSorted((a, b) => (b.savings ?? 0) - (a.savings ?? 0));
  const tested = arms.filter(({ arm }) => !isControl(arm));
  const delivered = tested.filter(({ delivery }) => delivery.length === 0);
  if (summary.controlFailed) return controlFailed(summary, 'Inconclusive');
  if (tested.length > 0 && delivered.length === 0) return notDelivered(summary, 'Inconclusive');
  if (tested.length > 0 && delivered.every(({ verdict }) => verdict === 'inconclusive')) {
    const withText = ['--arms', [...new Set([TEXT_ARM, ...summary.arms.map(({ arm }) => arm)])].join()];
    const step = anotherRun('Run it beside the text arm, whose bill settles the saving.', summary, { arms: withText });
    return {
      title: 'Inconclusive',
      tone: 'open',
      headline: 'The bill does not bear out the predicted saving.',
      arm: null,
      ...step,
    };
  }
  if (arms.some(({ gate }) => gate !== null)) return byGate(summary, arms);
  if (tested.length > 0) return byBar(summary, delivered);
  return {
    ...keepText(summary, 'Only controls were run, so there is nothing to choose.', 'denser'),
    title: 'Controls only',
    arm: null,
  };
}

export function concludeSweep(summary: Figures): Conclusion {
  if (summary.status !== 'complete') return unfinished(summary);
  const finding = find(summary);
  const { rates, trials } = summary.arms.find(({ arm }) => arm === finding.arm && !isControl(arm)) ?? {};
  const from = summary.unit === 'case' ? `, from ${counted(trials?.done ?? 0, 'case')},` : '';
  const howLittle = rates?.recall
    ? `A small sample proves little: ${rates.recall.count} right of ${rates.recall.total}${from} guarantees a true recall of only ${Math.floor(rates.recall.low * 100)}%.`
    : 'A small sample proves little: read the ranges, not only the verdicts.';
  return { ...finding, basis: [...describeSample(summary), howLittle] };
}
