import { groupBy } from '../../base/collections.js';
import { counted } from '../../base/display.js';
import { sumBy } from '../../base/numbers.js';
import { isControl } from '../../core/protocol.js';
import type { ArmSummary, Rate } from '../../core/results/arm-summary.js';
import type { Conclusion } from '../../core/results/conclusion.js';
import type { Estimate, Summary } from '../../core/results/summary.js';
import { range } from '../../scoring/estimate.js';
import { roundUp } from '../../scoring/spending.js';
import type { Interval } from '../../scoring/stats/intervals.js';
import { projectedInterval } from '../../scoring/stats/likely.js';
import { rateWithRange } from '../figures.js';
import { describeCost, readerWithSnapshot } from '../lines.js';
import { anotherRun, liveFlags, type NextStep, rerunCommand, withLimit } from '../next-step.js';

interface ModelScore {
  summary: Summary;
  name: string;
  arm: ArmSummary;
  recall: Rate;
}

/** For each page arm that every run has scored, how each read it. The densest arm comes first. */
function sharedReadings(summaries: readonly Summary[]): ModelScore[][] {
  const readings = summaries.flatMap((summary) =>
    summary.arms.flatMap((arm): ModelScore[] => {
      // What a broken certificate once recalled says nothing of the model today.
      const isStale = summary.rechecks !== undefined && summary.certified === null;
      const recall =
        !isStale && !isControl(arm.arm) && arm.tokens?.pages && arm.delivery.length === 0 && arm.rates?.recall;
      return recall ? [{ summary, name: readerWithSnapshot(summary, summaries), arm, recall }] : [];
    }),
  );
  const saving = ([first]: readonly ModelScore[]): number => first?.arm.predictedSavings ?? 0;
  return [...groupBy(readings, ({ arm }) => arm.arm).values()]
    .filter(({ length }) => length === summaries.length)
    .sort((a, b) => saving(b) - saving(a))
    .map((same) => same.toSorted((a, b) => b.recall.rate - a.recall.rate));
}

function isClear([best, next]: readonly ModelScore[]): boolean {
  return !!best && !!next && best.recall.likelyLow > next.recall.likelyHigh;
}

const TRIALS_OFFERED = [5, 8, 12, 20, 30, 50, 80, 120, 200, 400];

/** The fewest cases at which the two best would be clear of each other, if the gap between them held. */
function trialsToSettle([best, next]: readonly ModelScore[]): number | undefined {
  if (!best || !next || best.summary.command !== 'sweep' || best.summary.unit !== 'case') return undefined;
  const cases = Math.max(best.arm.trials.done, next.arm.trials.done);
  const scaled = ({ recall, arm }: ModelScore, trials: number): Interval =>
    projectedInterval(recall.rate, { cases: trials, probes: recall.total / arm.trials.done });
  const isClearAt = (trials: number): boolean => trials > cases && scaled(best, trials).low > scaled(next, trials).high;
  return TRIALS_OFFERED.find(isClearAt);
}

function haveSameFlags(summaries: readonly Summary[]): boolean {
  return new Set(summaries.map(({ flags }) => JSON.stringify(flags))).size === 1;
}

/** One command for the runs of one protocol, and otherwise one for each. */
function settleStep(summaries: readonly Summary[], trials: number): NextStep {
  const isOneCommand = haveSameFlags(summaries);
  const changes = { trials: ['--trials', String(trials)], ...(isOneCommand && { model: [] }) };
  const advice = `If that gap holds, ${trials} cases each would settle it`;
  const steps = summaries.slice(0, isOneCommand ? 1 : undefined).map((summary) => anotherRun(advice, summary, changes));
  return { next: steps[0]?.next ?? [], command: inTurn(steps) };
}

function inTurn(steps: readonly NextStep[]): string | undefined {
  return steps.every(({ command }) => command) ? steps.map(({ command }) => command).join(' && ') : undefined;
}

/** The leader's own next step, or the way to finish every run that is not complete. */
function ownSteps(summaries: readonly Summary[], leader: Summary | undefined): NextStep {
  const unfinished = summaries.filter(({ status }) => status !== 'complete');
  const shown = unfinished.length > 0 || !leader ? unfinished : [leader];
  return {
    next: shown.flatMap((summary) =>
      summary.conclusion.next.map((advice) => `For ${readerWithSnapshot(summary, summaries)}: ${advice}`),
    ),
    command: inTurn(shown.map(({ conclusion }) => conclusion)),
  };
}

function totalEstimate(summaries: readonly Summary[]): Pick<Estimate, 'calls' | 'usd'> {
  const total = (field: 'calls' | 'usd'): Estimate['calls'] =>
    range((which) => sumBy(summaries, ({ estimate }) => estimate?.[field]?.[which] ?? 0));
  return { calls: total('calls'), usd: summaries.every(({ estimate }) => estimate?.usd) ? total('usd') : null };
}

/** The dry runs of one command share its limit. */
function sharedLiveStep(summaries: readonly [Summary, ...Summary[]], limitUsd: number): NextStep {
  const totalUsd = sumBy(summaries, ({ estimate }) => estimate?.limitUsd ?? 0);
  const needed = { neededLimitUsd: totalUsd > limitUsd ? roundUp(totalUsd) : null };
  return rerunCommand(withLimit('Run them live', needed), summaries[0], liveFlags(needed));
}

/** What makes the runs' figures unlike, apart from their readers. */
export function contentWarnings(summaries: readonly Summary[]): string[] {
  const facts: Record<string, (summary: Summary) => unknown> = {
    task: ({ task }) => task,
    logs: ({ cases, corpusHash }) => (cases.source === 'synthetic' ? '' : corpusHash),
    'case size': ({ cases }) => Math.round(Math.log2(cases.chars / (summaries[0]?.cases.chars ?? 1)) * 2) || 0,
  };
  const differing = Object.entries(facts).filter(([, fact]) => new Set(summaries.map(fact)).size > 1);
  if (differing.length === 0) return [];
  const names = differing.map(([name]) => name).join(' and ');
  return [`These runs differ in their ${names}, so a gap between them may come from the content and not the model.`];
}

/** The answer for several runs. `summaries` are the aggregates, and the runs that are in none. */
export function concludeComparison(summaries: readonly Summary[], runs: number, limitUsd: number): Conclusion {
  const [first, ...others] = summaries;
  if (first && others.length === 0) {
    const { basis } = first.conclusion;
    return {
      ...first.conclusion,
      basis: [...basis, `${counted(runs, 'run')} of one protocol, judged as one. A case that they share counts once.`],
    };
  }
  const basis = summaries.map((summary) => `${readerWithSnapshot(summary, summaries)}: ${summary.conclusion.title}.`);
  const readers = new Set(summaries.map((summary) => readerWithSnapshot(summary, summaries)));
  const shared = readers.size === summaries.length ? sharedReadings(summaries) : [];
  const toSettle = (same: readonly ModelScore[]): number => trialsToSettle(same) ?? Number.MAX_VALUE;
  const readings = shared.find(isClear) ?? shared.toSorted((a, b) => toSettle(a) - toSettle(b))[0];
  if (first && haveSameFlags(summaries) && summaries.every(({ estimate }) => estimate)) {
    const headline = `Together, ${counted(runs, 'live run')} take ${describeCost(totalEstimate(summaries))}.`;
    return { title: first.conclusion.title, headline, basis: [], ...sharedLiveStep([first, ...others], limitUsd) };
  }
  const step = ownSteps(summaries, readings?.[0]?.summary ?? first);
  if (readings?.[0] === undefined) {
    const headline =
      readers.size < summaries.length
        ? 'Some of them had the same reader, so each stands by itself.'
        : 'They have no scored page arm in common, so each stands by itself.';
    return { title: `${counted(runs, 'run')} side by side`, tone: 'open', headline, basis, ...step };
  }
  const figures = readings
    .slice(0, 2)
    .map(({ name, recall }) => `${name} recalled ${rateWithRange(recall)}`)
    .join(', and ');
  const headline = `On ${readings[0].arm.arm}, ${figures}.`;
  const leader = readings[0].name;
  if (isClear(readings)) return { title: `${leader} reads dense pages better`, tone: 'good', headline, basis, ...step };
  const trials = trialsToSettle(readings);
  const [title, overlap, wayOn] =
    trials === undefined
      ? ['No model clearly reads dense pages better', 'The ranges overlap on every arm that all were asked.', step]
      : [`${leader} leads, but not beyond chance`, 'The ranges overlap.', settleStep(summaries, trials)];
  return { title, tone: 'open', headline: `${headline} ${overlap}`, basis, ...wayOn };
}
