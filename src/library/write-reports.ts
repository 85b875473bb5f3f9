import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../base/write.js';
import type { Analysis, Comparison, Summary } from '../core/summary.js';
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
}

export function jsonReport({ analyses, comparison }: Report): Summary | Comparison {
  return comparison ?? analyses[0].summary;
}

export function textReport({ analyses, comparison }: Report, shown?: Shown): string {
  return comparison ? terminalComparison(comparison, shown) : terminalReport(analyses[0], shown);
}

function mapSummaries(
  { analyses: [first, ...others], comparison }: Report,
  change: (summary: Summary) => Summary,
): Report {
  const changeOne = (analysis: Analysis): Analysis => ({ ...analysis, summary: change(analysis.summary) });
  return {
    analyses: [changeOne(first), ...others.map(changeOne)],
    comparison: comparison && {
      ...comparison,
      runs: comparison.runs.map(change),
      aggregates: comparison.aggregates.map(change),
    },
  };
}

/** What `summary.json` and `--json` hold: without excerpts, the notes quote nothing there either. */
export function toShow(report: Report, excerpts: boolean): Report {
  return excerpts ? report : mapSummaries(report, withoutQuotes);
}

export function removeExcerpts(report: Report): Report {
  const [first, ...others] = report.analyses;
  return {
    ...mapSummaries(report, summaryWithoutExcerpts),
    analyses: [withoutExcerpts(first), ...others.map(withoutExcerpts)],
  };
}

export async function writeReports(
  folder: string,
  report: Report,
  { excerpts = true }: Pick<RunControls, 'excerpts'>,
): Promise<void> {
  const write = (name: string, text: string | Iterable<string>): void => writeAtomically(join(folder, name), text);
  const { analyses, comparison } = excerpts ? report : removeExcerpts(report);
  write('summary.json', `${JSON.stringify(jsonReport(toShow(report, excerpts)), null, 2)}\n`);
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

/** A summary whose notes quote no question and no reply. */
function withoutQuotes(summary: Summary): Summary {
  const noteCodes = summary.noteCodes.map(noteWithoutExcerpts);
  return { ...summary, noteCodes, notes: noteCodes.map(wordNote) };
}

/** A summary that names nothing from a transcript or a catalogue. */
export function summaryWithoutExcerpts(summary: Summary): Summary {
  const arms = summary.arms.map((arm) =>
    wordReasons({ ...arm, sourceConfusions: [], gateReasonCodes: arm.gateReasonCodes.map(withoutSources) }),
  );
  return { ...withoutQuotes(summary), arms };
}

/** What is left to report without questions, values and pages. */
export function withoutExcerpts({ summary }: Analysis): Analysis {
  return { summary: summaryWithoutExcerpts(summary), probes: [], samples: [] };
}
