import { join } from 'node:path';
import { writeAtomically } from '../base/write.js';
import type { Analysis, Comparison, Summary } from '../core/summary.js';
import { loadCanvas } from '../report/charts/canvas.js';
import { csvReport } from '../report/csv.js';
import { htmlComparison } from '../report/html/comparison.js';
import { htmlReport } from '../report/html/run.js';
import { markdownComparison, markdownReport } from '../report/markdown.js';
import { gatherExcerpts } from './report-images.js';

export interface ReportStyle {
  /** Set to false to keep questions, values and pages out of the reports. */
  excerpts?: boolean;
}

/** What a command came to: one run, or several side by side. */
export type Findings =
  { kind: 'run'; analysis: Analysis } | { kind: 'comparison'; comparison: Comparison; analyses: Analysis[] };

export function documentOf(findings: Findings): Summary | Comparison {
  return findings.kind === 'run' ? findings.analysis.summary : findings.comparison;
}

export function analysesOf(findings: Findings): Analysis[] {
  return findings.kind === 'run' ? [findings.analysis] : findings.analyses;
}

async function htmlOf(findings: Findings, excerpts: boolean): Promise<string> {
  const [canvas, quoted] = await Promise.all([loadCanvas(), excerpts ? gatherExcerpts(analysesOf(findings)) : null]);
  return findings.kind === 'run'
    ? htmlReport(canvas, findings.analysis.summary, quoted)
    : htmlComparison(canvas, findings.comparison, quoted);
}

export async function writeReports(
  folder: string,
  findings: Findings,
  { excerpts = true }: ReportStyle,
): Promise<void> {
  const write = (name: string, text: string | Iterable<string>): void => writeAtomically(join(folder, name), text);
  write('summary.json', `${JSON.stringify(documentOf(findings), null, 2)}\n`);
  write(
    'report.md',
    findings.kind === 'run' ? markdownReport(findings.analysis, excerpts) : markdownComparison(findings.comparison),
  );
  write('probes.csv', csvReport(analysesOf(findings), excerpts));
  write('report.html', await htmlOf(findings, excerpts));
}
