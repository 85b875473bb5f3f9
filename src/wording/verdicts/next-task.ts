import { counted, whole } from '../../base/display.js';
import { isControl, TEXT_ARM } from '../../core/protocol.js';
import type { ArmSummary, ExtraActions } from '../../core/results/arm-summary.js';
import type { Conclusion } from '../../core/results/conclusion.js';
import type { Figures } from '../../core/results/summary.js';
import type { Action } from '../../core/task.js';
import { MOST_LOST_EDITS } from '../../scoring/actions.js';
import { adviceOnCause } from '../advice.js';
import { saves } from '../figures.js';
import { anotherRun, type NextStep, useIt, withArms } from '../next-step.js';
import { describeSample } from '../scope.js';
import { type Finding, notDelivered } from './setbacks.js';

type Compared = ArmSummary & { extra: ExtraActions };

const PAGES = ['focus-7', 'focus-10', 'jetbrains-14+reflow'];
const PXPIPE_PAGES = ['5x8+reflow', '9x12+reflow', 'jetbrains-14+reflow'];

function afterPass(summary: Figures, { arm, compaction }: Compared): NextStep {
  const { follows, moments } = summary;
  if (!moments) return { next: ['Real sessions are harder, so repeat this with --transcript on logs of your own.'] };
  if (follows?.arm === arm) return useIt(follows, `${arm} is certified too, so use`);
  const recall = { ...withArms([TEXT_ARM, arm]), task: ['--task', 'full'], trials: [], batch: [], shard: [] };
  // Certify takes no arm that needs a model to compact.
  if (compaction && compaction.ms !== null) return anotherRun('Measure what it recalls', summary, recall);
  return anotherRun(`A profile needs a certificate, so certify ${arm}`, summary, recall, { method: 'certify' });
}

function withMoreMoments(summary: Figures, { arm }: Compared): NextStep {
  const { cases, moments, noteCodes } = summary;
  if (noteCodes.some(({ code }) => code === 'oneShard')) return { next: ['Run the other shards, and merge them.'] };
  const trials = Math.min(Math.max(40, 3 * cases.count), moments?.distinct ?? Infinity);
  if (trials > cases.count)
    return anotherRun('Ask more cases', summary, { ...withArms([arm]), trials: ['--trials', String(trials)] });
  const { next, command } = withOtherPages(summary);
  return { next: ['These logs hold no more cases, so only more logs can settle it.', ...next], command };
}

/** Larger pages of the kind that was tried, since not every agent can use a focus page. */
function withOtherPages(summary: Figures): NextStep {
  const tried = summary.arms.map(({ arm }) => arm);
  const hasGrid = summary.arms.some(({ arm, tokens, proxy }) => proxy || (tokens?.pages && !arm.includes('focus')));
  const pages = hasGrid ? PXPIPE_PAGES : PAGES;
  const larger = pages.slice(pages.findLastIndex((page) => tried.includes(page)) + 1);
  return larger.length > 0
    ? anotherRun(`Try ${larger.length < pages.length ? 'larger' : 'these'} pages`, summary, withArms(larger))
    : { next: ['report.html shows each case where an arm and text differ.'] };
}

function countOf({ arms }: Figures, name: string, action: Action): string {
  return whole(arms.find(({ arm }) => arm === name)?.actions?.[action] ?? 0);
}

const DID = { applies: 'made a working edit', fails: 'made an edit that fails', rereads: 'led to a reread' };

function describe(summary: Figures, { arm, extra }: Compared, action: keyof typeof DID = 'applies'): string {
  return `${DID[action]} in ${countOf(summary, arm, action)} of ${counted(extra.moments, 'case')}, against ${countOf(summary, TEXT_ARM, action)} with text`;
}

function passed(summary: Figures, arm: Compared): Finding {
  return {
    title: `Acts as text does: ${arm.arm}`,
    tone: 'good',
    headline: `It ${describe(summary, arm)}, so it loses at most ${Math.max(0, Math.ceil(arm.extra.lost.high))} edits in 100. It ${saves(summary, arm)}.`,
    arm: arm.arm,
    ...afterPass(summary, arm),
  };
}

function failed(summary: Figures, arm: Compared): Finding {
  const has = (wanted: string): boolean => arm.reasonCodes.some(({ code }) => code === wanted);
  const changes = has('fewerEdits')
    ? `${describe(summary, arm)}, so it loses up to ${Math.ceil(arm.extra.lost.high)} edits in 100`
    : describe(summary, arm, has('moreFailedEdits') ? 'fails' : 'rereads');
  const fault =
    arm.reasonCodes[0]?.code === 'noSaving'
      ? 'saves nothing'
      : has('rereadsEraseSaving')
        ? 'adds requests that cost all it saves'
        : changes;
  return {
    title: 'Keep sending text',
    tone: 'bad',
    headline: `${arm.arm} ${fault}.`,
    arm: TEXT_ARM,
    ...(adviceOnCause(summary, [arm]) ?? withOtherPages(summary)),
  };
}

function unsettled(summary: Figures, arm: Compared): Finding {
  const headline = arm.reasonCodes.some(({ code }) => code === 'rereadsEraseSaving')
    ? `The extra requests with ${arm.arm} may cost all that it saves.`
    : `${arm.arm} ${describe(summary, arm)}. It may still lose up to ${Math.ceil(arm.extra.lost.high)} in 100, and a pass allows ${MOST_LOST_EDITS}.`;
  return { title: 'Not settled', tone: 'open', headline, arm: null, ...withMoreMoments(summary, arm) };
}

function find(summary: Figures): Finding {
  const tested = summary.arms.filter((arm): arm is Compared => !isControl(arm.arm) && !!arm.extra);
  const [best] = tested
    .filter(({ delivery }) => delivery.length === 0)
    .sort(
      (a, b) => Number(a.verdict === 'fail') - Number(b.verdict === 'fail') || a.extra.lost.mean - b.extra.lost.mean,
    );
  const passing = tested.filter(({ verdict }) => verdict === 'pass');
  const chosen =
    passing.find(({ arm }) => arm === summary.follows?.arm) ?? passing.find(({ arm }) => arm === summary.candidate);
  if (chosen) return passed(summary, chosen);
  if (tested.length === 0) {
    return {
      title: 'Controls only',
      tone: 'open',
      headline: 'No arm was set against text.',
      arm: null,
      ...withOtherPages(summary),
    };
  }
  if (best === undefined) return notDelivered(summary, 'Inconclusive');
  if (best.verdict === 'fail') return failed(summary, best);
  if (!summary.controlFailed) return unsettled(summary, best);
  return {
    title: 'Inconclusive',
    tone: 'open',
    headline: `Even with text, ${countOf(summary, TEXT_ARM, 'applies')} of ${counted(best.extra.moments, 'case')} got a working edit, which is too few to compare.`,
    arm: null,
    next: ['Read the replies of the text arm in probes.csv, to see what the model did instead.'],
  };
}

/** The answer of a finished run of the `next` task. */
export function concludeNext(summary: Figures): Conclusion {
  const { moments } = summary;
  const basis = [
    ...describeSample(summary),
    'In each case, the agent went on to edit text that only its packed history held. The calls were graded from the log, and not run.',
    moments &&
      `The logs hold ${counted(moments.found, 'such case')} in ${counted(moments.packedRequests, 'packed request')}. The extra requests count one for each extra reread or failed edit there and none elsewhere, so the true number may be higher.`,
  ];
  return { ...find(summary), basis: basis.filter((line) => line !== undefined) };
}
