import { counted, percent, someOf } from '../../base/display.js';
import { isControl, PROXIED_FORMATS, type Protocol, TEXT_ARM } from '../../core/protocol.js';
import { type ArmSummary, hasActions } from '../../core/results/arm-summary.js';
import type { Conclusion } from '../../core/results/conclusion.js';
import type { Figures } from '../../core/results/summary.js';
import { adviceOnCause, certifyForPxpipe, isDeployable, USUAL_PAGES } from '../advice.js';
import { andSaves, gainsNoMoney, recalls } from '../figures.js';
import { anotherRun, type NextStep, withArms } from '../next-step.js';
import { withoutSources, wordAll } from '../reasons.js';
import { describeSample } from '../scope.js';
import { concludeNext } from './next-task.js';
import { controlFailed, type Finding, notDelivered, unfinished } from './setbacks.js';

/** Up to this many probes an arm, the pass or fail is the news; past it, the rates are. */
const ONE_BATTERY = 6;
/** From this recall on, an arm that missed the bar may still earn a certificate. */
const WORTH_CERTIFYING = 0.9;
const DENSER_ARMS = [TEXT_ARM, 'focus-7', '5x8+reflow', '7x10+reflow'];
const LARGER_ARMS = [TEXT_ARM, 'jetbrains-12+reflow', 'jetbrains-14+reflow', '9x12+reflow+factsheet'];

const SHARPEN_SOURCES: NextStep = {
  next: ['Read the misses in the report, and sharpen the descriptions of the sources that were confused.'],
};

function savesTokens({ savings, verdict }: ArmSummary): boolean {
  return (savings ?? 0) > 0 && verdict !== 'inconclusive';
}

function recallRate({ rates }: ArmSummary): number {
  return (rates?.recall ?? rates?.correct)?.rate ?? 0;
}

function excess({ savings }: ArmSummary): string {
  return savings !== null && savings < 0 ? `takes ${percent(-savings)} more tokens than text` : 'saves nothing';
}

/** What follows a sweep that found an arm worth keeping. */
function confirm(summary: Figures, { arm, proxy }: ArmSummary, protocol: Protocol): NextStep {
  const { client, cases, task } = summary;
  if (client === 'ocr') return anotherRun('Measure a real model', summary, { client: [] });
  if (cases.source === 'catalogue') return SHARPEN_SOURCES;
  // A protocol file's task would stand unless the flag replaces it.
  const common = {
    trials: [],
    batch: [],
    shard: [],
    rounds: [],
    summariser: [],
    task: ['--task', task === 'edit' ? task : 'full'],
  };
  const certify = (advice: string, arms: string[]): NextStep =>
    anotherRun(advice, summary, { ...common, ...withArms(arms) }, { method: 'certify' });
  const { transcripts } = protocol;
  if (!proxy && transcripts.length > 0 && transcripts.every(({ format }) => PROXIED_FORMATS.includes(format))) {
    return certifyForPxpipe(summary, arm, common);
  }
  return isDeployable(arm, protocol)
    ? certify(`A sweep proves little, so certify ${arm} before you rely on it`, [arm])
    : certify(`Neither packingFetch nor pxpipe can serve ${arm}, so certify pages that they can`, USUAL_PAGES);
}

/** What follows a sweep that found no arm worth keeping. */
function tryOthers(summary: Figures, which: 'denser' | 'larger'): NextStep {
  const tested = summary.arms.filter(({ arm }) => !isControl(arm));
  const cause = which === 'larger' && adviceOnCause(summary, tested.length > 0 ? tested : summary.arms);
  if (cause) return cause;
  if (tested.length > 0 && tested.every(({ proxy }) => proxy)) {
    return anotherRun('Read the misses, and try other settings in the proxy\'s "env"', summary);
  }
  if (which === 'larger' && summary.cases.source === 'catalogue') return SHARPEN_SOURCES;
  const [advice, arms] =
    which === 'denser'
      ? ['Try smaller type, and reflow, which fills every row', DENSER_ARMS]
      : ['Try larger type, or exact values as text too (+factsheet)', LARGER_ARMS];
  const isTried = arms.every((name) => isControl(name) || tested.some(({ arm }) => arm === name));
  return isTried ? { next: ['Try another model, or other logs.'] } : anotherRun(advice, summary, withArms(arms));
}

function keepText(summary: Figures, headline: string, tryNext: 'denser' | 'larger'): Finding {
  return { title: 'Keep sending text', tone: 'open', headline, arm: TEXT_ARM, ...tryOthers(summary, tryNext) };
}

/** A declared gate is the user's own test, so it decides. `arms` are cheapest first. */
function byGate(summary: Figures, arms: readonly ArmSummary[], protocol: Protocol): Finding {
  const tested = arms.filter(({ arm }) => !isControl(arm));
  const at = (level: string): ArmSummary[] => (tested.length > 0 ? tested : arms).filter(({ gate }) => gate === level);
  const reached = [...at('GO'), ...at('PILOT')];
  const best = reached.find((arm) => savesTokens(arm) || isControl(arm.arm));
  const missed = ({ gateReasonCodes }: ArmSummary): string => wordAll(gateReasonCodes.map(withoutSources)).join(', ');
  if (best) {
    const { arm, gate } = best;
    const short = missed(best) && ` It misses GO on ${missed(best)}.`;
    const headline = `It ${recalls(best)}${isControl(arm) ? '' : ` ${andSaves(summary, best)}`}.${short}`;
    const step =
      isControl(arm) && summary.cases.source !== 'catalogue'
        ? tryOthers(summary, 'denser')
        : confirm(summary, best, protocol);
    return { ...step, title: `${gate} for ${arm}`, tone: gate === 'GO' ? 'good' : 'open', headline, arm };
  }
  const [dear] = reached;
  if (dear) {
    const headline = `${dear.arm} reached ${dear.gate} but ${excess(dear)}, and no arm that saves tokens reached a gate.`;
    return keepText(summary, headline, 'denser');
  }
  const stopped = at('STOP').map((one) => `${one.arm} (${missed(one)})`);
  const isTextStopped = arms.some(({ arm, gate }) => arm === TEXT_ARM && gate === 'STOP');
  return {
    ...keepText(summary, `${someOf(stopped)} reached no gate.`, 'larger'),
    title: 'Stopped at the gate',
    tone: 'bad',
    arm: isTextStopped ? null : TEXT_ARM,
  };
}

/** Without a gate, the bar decides on a small sample, and the rates on a large one. `tested` are cheapest first. */
function byBar(summary: Figures, tested: readonly ArmSummary[], protocol: Protocol): Finding {
  const candidate = tested.find(({ arm }) => arm === summary.candidate);
  if (candidate) {
    const { arm } = candidate;
    const headline = `It is the cheapest arm with every answer right, ${andSaves(summary, candidate)}.`;
    return { title: `Candidate: ${arm}`, tone: 'good', headline, arm, ...confirm(summary, candidate, protocol) };
  }
  const byRecall = tested.filter(savesTokens).toSorted((a, b) => recallRate(b) - recallRate(a));
  const best =
    byRecall.find((arm) => recallRate(arm) >= WORTH_CERTIFYING && !gainsNoMoney(summary, arm)) ?? byRecall[0];
  const [cheapest] = tested;
  if (best === undefined) {
    const why = cheapest && `${cheapest.arm}, the cheapest, ${recalls(cheapest)} but ${excess(cheapest)}.`;
    return keepText(summary, `No arm saves tokens. ${why}`, 'denser');
  }
  if ((best.rates?.correct.total ?? 0) > ONE_BATTERY && recallRate(best) >= WORTH_CERTIFYING) {
    const pays = !gainsNoMoney(summary, best);
    const headline = `It ${recalls(best)} ${andSaves(summary, best)}.${pays ? ' No arm that saves tokens had every answer right.' : ''}`;
    return {
      title: `${pays ? 'Worth certifying' : 'Does not pay'}: ${best.arm}`,
      tone: 'open',
      headline,
      arm: best.arm,
      ...confirm(summary, best, protocol),
    };
  }
  const headline = `No arm that saves tokens had every answer right. The best, ${best.arm}, ${recalls(best)}.`;
  return { ...keepText(summary, headline, 'larger'), tone: 'bad' };
}

function find(summary: Figures, protocol: Protocol): Finding {
  const arms = summary.arms.toSorted((a, b) => (b.savings ?? 0) - (a.savings ?? 0));
  const tested = arms.filter(({ arm }) => !isControl(arm));
  const delivered = tested.filter(({ delivery }) => delivery.length === 0);
  if (summary.controlFailed) return controlFailed(summary, 'Inconclusive');
  if (tested.length > 0 && delivered.length === 0) return notDelivered(summary, 'Inconclusive');
  if (tested.length > 0 && delivered.every(({ verdict }) => verdict === 'inconclusive')) {
    const withText = withArms([...new Set([TEXT_ARM, ...summary.arms.map(({ arm }) => arm)])]);
    const step = anotherRun('Run it beside the text arm, whose bill settles the saving', summary, withText);
    const headline = 'The bill does not bear out the predicted saving.';
    return { title: 'Inconclusive', tone: 'open', headline, arm: null, ...step };
  }
  if (arms.some(({ gate }) => gate !== null)) return byGate(summary, arms, protocol);
  if (tested.length > 0) return byBar(summary, delivered, protocol);
  const headline = 'Nothing was packed, so there is nothing to choose.';
  return { ...keepText(summary, headline, 'denser'), title: 'Controls only', arm: null };
}

export function concludeSweep(summary: Figures, protocol: Protocol): Conclusion {
  if (summary.status !== 'complete') return unfinished(summary);
  if (hasActions(summary.arms)) return concludeNext(summary);
  const finding = find(summary, protocol);
  const { rates, trials } = summary.arms.find(({ arm }) => arm === finding.arm && !isControl(arm)) ?? {};
  const from = summary.unit === 'case' ? `, from ${counted(trials?.done ?? 0, 'case')},` : '';
  const howLittle = rates?.recall
    ? `A small sample proves little: ${rates.recall.count} right of ${rates.recall.total}${from} guarantees a true recall of only ${Math.floor(rates.recall.low * 100)}%.`
    : 'A small sample proves little: read the ranges, not only the verdicts.';
  return { ...finding, basis: [...describeSample(summary), howLittle] };
}
