import { groupBy } from '../../base/collections.js';
import { OUTCOMES } from '../../core/grade.js';
import type { Analysis, ProbeResult, Summary } from '../../core/summary.js';
import { isMiss } from '../tables/misses.js';

const MOST_MISSES = 10_000;

export interface Miss {
  run: Summary;
  probe: ProbeResult;
  /** The page, enlarged, where the value was drawn. */
  crop?: Uint8Array;
}

/** An arm's first page in a dry run. It has no `png` when the file is gone or the report is full. */
export interface SamplePage {
  run: Summary;
  arm: string;
  width: number;
  height: number;
  png?: Uint8Array;
}

/** All that a report quotes from the transcripts. */
export interface Excerpts {
  /** The first of `missCount`. Wherever the list is cut, each arm keeps a fair share. */
  misses: Miss[];
  missCount: number;
  pages: SamplePage[];
}

/** One item from each list in turn. */
function inTurns<Item>(lists: readonly (readonly Item[])[], most: number): Item[] {
  const items: Item[] = [];
  let open = lists;
  for (let turn = 0; open.length > 0 && items.length < most; turn++) {
    open = open.filter(({ length }) => length > turn);
    for (const list of open) items.push(list[turn] as Item);
  }
  return items.slice(0, most);
}

/** Arms take turns, and within an arm outcomes do, so that a rare kind of miss is never crowded out. */
export function chooseMisses(analyses: readonly Analysis[]): Pick<Excerpts, 'misses' | 'missCount'> {
  let missCount = 0;
  const arms = analyses.flatMap(({ summary: run, probes }) =>
    [...groupBy(probes, (probe) => (isMiss(probe) ? probe.arm : undefined)).values()].map((missed) => {
      missCount += missed.length;
      const byOutcome = groupBy(missed, ({ outcome }) => outcome);
      const kinds = OUTCOMES.map((outcome) => byOutcome.get(outcome) ?? []);
      return inTurns(kinds, MOST_MISSES).map((probe) => ({ run, probe }));
    }),
  );
  return { misses: inTurns(arms, MOST_MISSES), missCount };
}
