import { join, resolve } from 'node:path';
import { InputError } from '../base/errors.js';
import type { Comparison, Summary } from '../core/results/summary.js';
import { holdsRun, readRun } from '../journal/read.js';
import { analyse } from '../methods/analyse.js';
import { mergeRuns } from '../methods/sweep/merge.js';
import type { RunControls } from '../run/execute.js';
import { compare } from './compare.js';
import { jsonReport, type Report, writeReports } from './write-reports.js';

export interface ReportOptions extends Pick<RunControls, 'excerpts'> {
  /** Replays the recorded latencies under this many milliseconds. The projection is written beside the real reports. */
  deadline?: number;
  /** Where to write, in place of the run's own folder. */
  out?: string;
}

/** Grades the journals again and rewrites the reports. Also says where they went. */
export async function rebuild(
  folders: readonly string[],
  options: ReportOptions,
): Promise<Report & { folder: string }> {
  const { deadline: deadlineMs, out } = options;
  if (deadlineMs !== undefined && !(deadlineMs > 0)) {
    throw new InputError('The deadline is a number of milliseconds above 0.');
  }
  const distinct = [...new Map(folders.map((folder) => [resolve(folder), folder])).values()];
  const runs = distinct.map((folder) => {
    const ledger = readRun(folder);
    return { ledger, analysis: analyse([ledger], { folder, deadlineMs }) };
  });
  const [first, ...others] = runs;
  if (first === undefined) throw new InputError('Name at least one run folder.');
  const own = first.analysis.summary.folder;
  if (out !== undefined && holdsRun(out) && (deadlineMs !== undefined || resolve(out) !== resolve(own))) {
    throw new InputError(`${out} is a run folder, and this report would replace its own. Choose another --out.`);
  }
  const report: Report = others.length > 0 ? compare(runs, out) : { analyses: [first.analysis] };
  const beside = deadlineMs === undefined ? own : join(own, `deadline-${deadlineMs}`);
  const folder = report.comparison?.folder ?? out ?? beside;
  await writeReports(folder, report, options);
  return { ...report, folder };
}

/** Grades a run's journal again and rewrites its reports. A list of runs is set side by side. */
export function report(run: string, options?: ReportOptions): Promise<Summary>;
export function report(runs: readonly string[], options?: ReportOptions): Promise<Comparison>;
export async function report(
  runs: string | readonly string[],
  options: ReportOptions = {},
): Promise<Summary | Comparison> {
  const rebuilt = await rebuild([runs].flat(), options);
  if (typeof runs === 'string' || rebuilt.comparison) return jsonReport(rebuilt);
  const [{ summary }] = rebuilt.analyses;
  const { formatVersion, conclusion } = summary;
  return { formatVersion, folder: rebuilt.folder, runs: [summary], aggregates: [], conclusion, notes: [] };
}

export async function merge(folders: readonly string[], out: string, options: ReportOptions): Promise<Report> {
  const merged: Report = { analyses: [analyse([await mergeRuns(folders, out)], { folder: out })] };
  await writeReports(out, merged, options);
  return merged;
}
