import { join, resolve } from 'node:path';
import { parseBuiltIn } from '../arms/names.js';
import { InputError } from '../base/errors.js';
import { keptOptions } from '../config/earlier/kept-inputs.js';
import { assertSameDrawing } from '../config/fingerprints.js';
import type { Protocol } from '../core/protocol.js';
import { isProxy } from '../core/protocol.js';
import type { Comparison, Summary } from '../core/summary.js';
import { holdsRun, readRun } from '../journal/read.js';
import { analyse } from '../methods/analyse.js';
import { mergeRuns } from '../methods/sweep/merge.js';
import { resolveModel } from '../models/models.js';
import { priceListOf, type TokenPrices } from '../models/tariffs.js';
import { type PxpipeSetting, pxpipeSetting } from '../pxpipe/export.js';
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
  return {
    formatVersion: summary.formatVersion,
    folder: rebuilt.folder,
    runs: [summary],
    aggregates: [],
    conclusion: summary.conclusion,
    notes: [],
  };
}

export async function merge(folders: readonly string[], out: string, options: ReportOptions): Promise<Report> {
  const merged: Report = { analyses: [analyse([await mergeRuns(folders, out)], { folder: out })] };
  await writeReports(out, merged, options);
  return merged;
}

/** A price is no part of the protocol, so it is the one that the run was given, or else today's on the list. */
function readRates(folder: string, { model }: Protocol): TokenPrices | undefined {
  const kept = keptOptions(folder);
  const price = (typeof kept?.model === 'object' ? kept.model.price : undefined) ?? kept?.price;
  return priceListOf(resolveModel({ ...model, price }))?.({}).rates[0];
}

/** The verdict is read off the journal again, so an edited summary changes nothing. */
export async function profile(folder: string): Promise<PxpipeSetting> {
  const ledger = readRun(folder);
  const { summary } = analyse([ledger], { folder });
  const { protocol } = ledger.manifest;
  const { client, certified, command, verdict } = summary;
  if (client === 'ocr') {
    throw new InputError(`${folder} was read by OCR, which predicts no vision model. Certify with the model itself.`);
  }
  if (!certified && summary.rechecks) {
    const { title, headline, next, command } = summary.conclusion;
    throw new InputError(`${folder} gives no profile. ${title}. ${[headline, ...next, command].join(' ')}`);
  }
  if (!certified) {
    const state = command !== 'certify' ? `is a ${command}` : verdict ? `has the verdict "${verdict}"` : 'is a dry run';
    throw new InputError(
      `${folder} ${state}, so nothing was certified. A profile needs a live "pxrecall certify" that ends in a certificate.`,
    );
  }
  if (isProxy(protocol, certified)) {
    throw new InputError(
      `${folder} certifies the proxy ${certified} as its protocol runs it, so there is no profile to export.`,
    );
  }
  const parsed = parseBuiltIn(certified, protocol);
  if (!parsed) throw new InputError(`pxpipe cannot draw ${certified}: it is an arm of your own, whatever its name.`);
  const arm = { ...parsed, name: certified };
  const exported = pxpipeSetting({ summary, protocol, arm, rates: readRates(folder, protocol) });
  await assertSameDrawing(folder, protocol, { pages: protocol.pages }, certified);
  return exported;
}
