import { dirname, join } from 'node:path';
import { groupBy } from '../base/collections.js';
import { InputError } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import type { Analysis, Comparison } from '../core/results/summary.js';
import type { Ledger } from '../journal/ledger.js';
import { holdsRun } from '../journal/read.js';
import { FORMAT_VERSION } from '../journal/records.js';
import { analyse } from '../methods/analyse.js';
import { METHODS } from '../methods/methods.js';
import { concludeComparison, contentWarnings } from '../wording/verdicts/comparison.js';
import type { Report } from './write-reports.js';

export interface AnalysedRun {
  ledger: Ledger;
  analysis: Analysis;
}

/** Sweeps can be pooled when they differ at most in their seed, and the same snapshot served them. */
function poolKey({ ledger: { manifest }, analysis }: AnalysedRun): string | undefined {
  return manifest.live && METHODS[manifest.protocol.command].pools
    ? hashJson({ ...manifest.protocol, seed: 0, served: analysis.summary.servedModels })
    : undefined;
}

/** Sets runs side by side. The report goes to `out`, or else to a folder beside the first run. */
export function compare(runs: readonly AnalysedRun[], out: string | undefined): Report & { comparison: Comparison } {
  const [first, ...others] = runs.map(({ analysis }) => analysis);
  if (first === undefined) throw new InputError('Name at least one run folder.');
  const analyses = [first, ...others] as const;
  const summaries = analyses.map(({ summary }) => summary);
  const name = `comparison-${hashJson(summaries.map((summary) => [summary.folder, summary.deadlineMs])).slice(0, 8)}`;
  const folder = out ?? join(dirname(first.summary.folder), name);
  if (holdsRun(folder)) {
    throw new InputError(`${folder} is a run folder, and a joint report would replace its own. Choose another --out.`);
  }
  const pools = [...groupBy(runs, poolKey).values()].filter(({ length }) => length > 1);
  const aggregates = pools.flatMap(([run, ...rest]) => {
    if (run === undefined) return [];
    const deadlineMs = run.analysis.summary.deadlineMs ?? undefined;
    // A next step that names a folder has to name a run's, and preferably one that is unfinished.
    const lead = [run, ...rest].find(({ analysis }) => analysis.summary.status !== 'complete') ?? run;
    const ledgers = [run.ledger, ...rest.map(({ ledger }) => ledger)] as const;
    return { ...analyse(ledgers, { folder: lead.analysis.summary.folder, deadlineMs }).summary, folder };
  });
  const alone = runs.filter((run) => !pools.flat().includes(run)).map(({ analysis }) => analysis.summary);
  const maxCostUsd = runs[0]?.ledger.manifest.maxCostUsd ?? Infinity;
  const conclusion = concludeComparison([...aggregates, ...alone], runs.length, maxCostUsd);
  const notes = contentWarnings(summaries);
  return {
    analyses,
    comparison: { formatVersion: FORMAT_VERSION, folder, runs: summaries, aggregates, conclusion, notes },
  };
}
