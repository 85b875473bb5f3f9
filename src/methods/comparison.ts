import { groupBy } from '../base/collections.js';
import { counted, percent } from '../base/display.js';
import type { ArmSummary, Rate } from '../core/arm-summary.js';
import { isControl } from '../core/protocol.js';
import type { Conclusion, Summary } from '../core/summary.js';
import { rateCell } from '../report/tables/table.js';
import { readerWithSnapshot } from '../report/wording.js';

interface Reading {
  summary: Summary;
  name: string;
  arm: ArmSummary;
  recall: Rate;
}

/** For each page arm that every run has scored, how each read it. The densest arm comes first. */
function sharedReadings(summaries: readonly Summary[]): Reading[][] {
  const readings = summaries.flatMap((summary) =>
    summary.arms.flatMap((arm): Reading[] => {
      const recall = !isControl(arm.arm) && arm.tokens?.pages && arm.delivery.length === 0 && arm.rates?.recall;
      return recall ? [{ summary, name: readerWithSnapshot(summary, summaries), arm, recall }] : [];
    }),
  );
  const saving = ([first]: readonly Reading[]): number => first?.arm.predictedSavings ?? 0;
  return [...groupBy(readings, ({ arm }) => arm.arm).values()]
    .filter(({ length }) => length === summaries.length)
    .sort((a, b) => saving(b) - saving(a))
    .map((same) => same.toSorted((a, b) => b.recall.rate - a.recall.rate));
}

function isClear([best, next]: readonly Reading[]): boolean {
  return !!best && !!next && best.recall.likelyLow > next.recall.likelyHigh;
}

function recommendations(summaries: readonly Summary[]): string[] {
  return summaries.map((summary) => {
    const { title, arm } = summary.conclusion;
    const savings = summary.arms.find((one) => one.arm === arm && !isControl(one.arm))?.savings;
    return `${readerWithSnapshot(summary, summaries)}: ${title}${savings ? `, saving ${percent(savings)}` : ''}.`;
  });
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
export function concludeComparison(summaries: readonly Summary[], runs: number): Conclusion {
  const [first, ...others] = summaries;
  if (first && others.length === 0) {
    const { basis } = first.conclusion;
    return {
      ...first.conclusion,
      basis: [`${counted(runs, 'run')} that differ only in their seed, judged as one.`, ...basis],
    };
  }
  const basis = recommendations(summaries);
  const readers = new Set(summaries.map((summary) => readerWithSnapshot(summary, summaries)));
  const shared = readers.size === summaries.length ? sharedReadings(summaries) : [];
  const readings = shared.find(isClear) ?? shared[0];
  const lead = summaries.find(({ status }) => status !== 'complete') ?? readings?.[0]?.summary ?? first;
  const { next = [], command } = lead?.conclusion ?? {};
  const step = { next: next.map((advice) => `For ${lead && readerWithSnapshot(lead, summaries)}: ${advice}`), command };
  if (readings?.[0] === undefined) {
    const headline =
      readers.size < summaries.length
        ? 'Some of them had the same reader, so each stands by itself.'
        : 'They have no scored page arm in common, so each stands by itself.';
    return { title: `${counted(runs, 'run')} side by side`, tone: 'open', headline, basis, ...step };
  }
  const figures = readings.map(({ name, recall }) => `${name} recalled ${rateCell(recall)}`).join(', and ');
  const headline = `On ${readings[0].arm.arm}, ${figures}. The ranges are the likely ones`;
  return isClear(readings)
    ? {
        title: `${readings[0].name} reads dense pages better`,
        tone: 'good',
        headline: `${headline}, and the best is clear of the rest.`,
        basis,
        ...step,
      }
    : {
        title: 'No model clearly reads dense pages better',
        tone: 'open',
        headline: `${headline}, and they overlap on every arm that all were asked.`,
        basis,
        ...step,
      };
}
