import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../base/write.js';
import type { Analysis, Comparison, Summary } from '../core/results/summary.js';
import { loadCanvas } from '../report/charts/canvas.js';
import { csvReport, hasExcerptColumns } from '../report/csv.js';
import { htmlComparison } from '../report/html/comparison.js';
import { htmlReport } from '../report/html/run.js';
import { markdownComparison, markdownReport } from '../report/markdown.js';
import { type Shown, terminalComparison, terminalReport } from '../report/terminal.js';
import type { RunControls } from '../run/execute.js';
import { wordReasons } from '../wording/lines.js';
import { noteWithoutExcerpts, wordNote } from '../wording/notes.js';
import { withoutSources } from '../wording/reasons.js';
import { gatherExcerpts } from './report-images.js';

/** What a command came to: one run, or several with their comparison. */
export interface Report {
  analyses: readonly [Analysis, ...Analysis[]];
  comparison?: Comparison;
  /** For `resume` and `recheck`: where the calls go. */
  destination?: string;
}

/** A summary whose notes quote no question and no reply. */
function withoutQuotes(summary: Summary): Summary {
  const noteCodes = summary.noteCodes.map(noteWithoutExcerpts);
  return { ...summary, noteCodes, notes: noteCodes.map(wordNote) };
}

/** A summary that names no source of a catalogue either. */
function withoutNames(summary: Summary): Summary {
  const arms = summary.arms.map((arm) =>
    wordReasons({ ...arm, sourceConfusions: [], gateReasonCodes: arm.gateReasonCodes.map(withoutSources) }),
  );
  return { ...withoutQuotes(summary), arms };
}

/** The report without its questions, values and pages, and with each summary cleaned. */
function withoutExcerpts({ analyses: [first, ...others], comparison }: Report, clean = withoutNames): Report {
  const strip = ({ summary }: Analysis): Analysis => ({ summary: clean(summary), probes: [], samples: [] });
  return {
    analyses: [strip(first), ...others.map(strip)],
    comparison: comparison && {
      ...comparison,
      runs: comparison.runs.map(clean),
      aggregates: comparison.aggregates.map(clean),
    },
  };
}

/** What `summary.json` and `--json` hold. Without excerpts it still names the sources that were confused. */
export function jsonReport(report: Report, excerpts = true): Summary | Comparison {
  const { analyses, comparison } = excerpts ? report : withoutExcerpts(report, withoutQuotes);
  return comparison ?? analyses[0].summary;
}

export function textReport(report: Report, excerpts = true, shown?: Shown): string {
  const { analyses, comparison } = excerpts ? report : withoutExcerpts(report);
  return comparison ? terminalComparison(comparison, shown) : terminalReport(analyses[0], shown);
}

export async function writeReports(
  folder: string,
  report: Report,
  { excerpts = true }: Pick<RunControls, 'excerpts'>,
): Promise<void> {
  const write = (name: string, text: string | Iterable<string>): void => writeAtomically(join(folder, name), text);
  const { analyses, comparison } = excerpts ? report : withoutExcerpts(report);
  write('summary.json', `${JSON.stringify(jsonReport(report, excerpts), null, 2)}\n`);
  write('report.md', comparison ? markdownComparison(comparison) : markdownReport(analyses[0]));
  write('probes.csv', csvReport(report.analyses, excerpts));
  const [canvas, quoted] = await Promise.all([loadCanvas(), excerpts ? gatherExcerpts(analyses) : null]);
  write(
    'report.html',
    comparison ? htmlComparison(canvas, comparison, quoted) : htmlReport(canvas, analyses[0].summary, quoted),
  );
}

/** False when the folder's reports were last written without excerpts. */
export function holdsExcerpts(folder: string): boolean {
  const path = join(folder, 'probes.csv');
  return !existsSync(path) || hasExcerptColumns(readFileSync(path, 'utf8'));
}
