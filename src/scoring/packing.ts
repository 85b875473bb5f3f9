import { groupBy } from '../base/collections.js';
import { meanBy, shareOf, sumBy } from '../base/numbers.js';
import type { SheetCounts } from '../core/arm.js';
import type { ArmSummary, Rate } from '../core/results/arm-summary.js';
import type { PackStats } from '../journal/records.js';
import { estimateRate, isCorrect, observe, type Unit } from './rates.js';
import type { ScoredTrial } from './scored-trials.js';

function packStats(trials: readonly ScoredTrial[]): PackStats[] {
  return trials.flatMap(({ record }) => record?.shown ?? []);
}

export function meanTokens(trials: readonly ScoredTrial[]): ArmSummary['tokens'] {
  const shown = packStats(trials);
  if (shown.length === 0) return null;
  return {
    total: meanBy(shown, ({ tokens }) => tokens.total),
    asText: meanBy(
      trials.filter(({ record }) => record?.shown),
      ({ source }) => source.textTokens,
    ),
    image: meanBy(shown, ({ tokens }) => tokens.image),
    sheet: meanBy(shown, ({ tokens }) => tokens.sheet),
    pages: meanBy(shown, ({ pages }) => pages.length),
    escaped: meanBy(shown, ({ escaped }) => escaped),
  };
}

function addedUp(sheets: readonly SheetCounts[]): SheetCounts {
  const shapes = groupBy(
    sheets.flatMap((sheet) => Object.entries(sheet)),
    ([shape]) => shape,
  );
  return Object.fromEntries(
    [...shapes].map(([shape, counts]) => [
      shape,
      { found: sumBy(counts, ([, { found }]) => found), kept: sumBy(counts, ([, { kept }]) => kept) },
    ]),
  );
}

export function surveyedIdentifiers(trials: readonly ScoredTrial[]): SheetCounts | null {
  const surveys = trials.map(({ record }) => record?.identifiers).filter((survey) => survey !== undefined);
  // Cases that each hold the whole log have the same survey.
  const distinct = new Map(surveys.map((survey) => [JSON.stringify(survey), survey]));
  return surveys.length === 0 ? null : addedUp([...distinct.values()]);
}

export function summariseFactsheet(trials: readonly ScoredTrial[]): ArmSummary['factsheet'] {
  const sheets = packStats(trials).flatMap(({ sheet }) => sheet ?? []);
  if (sheets.length === 0) return null;
  const exact = trials.flatMap(({ probes }) => probes.filter(({ kind }) => kind === 'exact'));
  return {
    coverage: shareOf(exact.map(({ inSheet }) => inSheet)),
    entries: meanBy(sheets, ({ entries }) => entries),
    omitted: meanBy(sheets, ({ omitted }) => omitted),
    byShape: addedUp(sheets.map(({ byShape }) => byShape)),
  };
}

export function summariseCompaction(trials: readonly ScoredTrial[]): ArmSummary['compaction'] {
  const passes = trials.flatMap(({ record, ledger }) => {
    const compaction = record?.shown?.compaction;
    const replies = record?.consulted.flatMap(({ id }) => ledger.settled(id) ?? []) ?? [];
    return compaction ? [{ ...compaction, replies }] : [];
  });
  if (passes.length === 0) return null;
  const replies = passes.flatMap((pass) => pass.replies);
  const tokensBefore = meanBy(passes, (pass) => pass.tokensBefore);
  const tokensAfter = meanBy(passes, (pass) => pass.tokensAfter);
  return {
    tokensBefore,
    tokensAfter,
    freed: tokensBefore === 0 ? 0 : 1 - tokensAfter / tokensBefore,
    calls: {
      kept: meanBy(passes, ({ calls }) => calls.kept),
      truncated: meanBy(passes, ({ calls }) => calls.truncated),
      removed: meanBy(passes, ({ calls }) => calls.removed),
    },
    fallsBack: passes.some(({ fallsBack }) => fallsBack),
    // An agent sends one pass's requests together, so it waits for the slowest.
    ms: replies.length === 0 ? null : meanBy(passes, (pass) => Math.max(0, ...pass.replies.map(({ ms }) => ms ?? 0))),
    usd: replies.every(({ cost }) => cost) ? sumBy(replies, ({ cost }) => cost?.usd ?? 0) / passes.length : null,
  };
}

/** Without a `unit` the arm is not scored, and has no recall. */
export function summariseProxy(trials: readonly ScoredTrial[], unit: Unit | null): ArmSummary['proxy'] {
  const cases = packStats(trials).filter(({ proxy }) => proxy);
  if (cases.length === 0) return null;
  const probes = trials.flatMap((trial) => trial.probes);
  const recall = (inText: boolean): Rate | null =>
    unit &&
    estimateRate(
      observe(trials, unit).filter(({ probe }) => probe.inText === inText),
      unit,
      isCorrect,
    );
  return {
    cases: cases.length,
    casesImaged: cases.filter(({ pages }) => pages.length > 0).length,
    unpackedTokens: meanBy(cases, ({ proxy }) => proxy?.unpacked ?? 0),
    textShare: shareOf(probes.map(({ inText }) => inText)),
    sheetShare: shareOf(probes.map(({ inSheet }) => inSheet)),
    textRecall: recall(true),
    restRecall: recall(false),
  };
}

export function summariseRefetch(trials: readonly ScoredTrial[], unit: Unit): ArmSummary['refetch'] {
  if (!packStats(trials).some(({ refetch }) => refetch)) return null;
  const answered = trials.flatMap(({ exchanges }) => exchanges.filter(({ rounds }) => rounds.length > 0));
  const choices = trials.flatMap((trial) =>
    observe([trial], unit).flatMap((observation) => {
      const { id, spot } = observation.probe;
      const pages = trial.exchanges.find(({ request }) => request.probes.includes(id))?.refetched ?? [];
      return spot && pages.length > 0 ? [{ ...observation, hit: pages.includes(spot.page) }] : [];
    }),
  );
  return {
    requests: answered.length,
    asked: answered.filter(({ refetched }) => refetched.length > 0).length,
    rightPage: estimateRate(choices, unit, ({ hit }) => hit),
  };
}
