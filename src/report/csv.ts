import { printable } from '../base/display.js';
import type { Analysis, ProbeResult } from '../core/results/summary.js';

export type Value = string | number | boolean | undefined;

const COLUMNS: Record<string, (probe: ProbeResult) => Value> = {
  case: (probe) => probe.case,
  arm: ({ arm }) => arm,
  probe: ({ id }) => id,
  kind: ({ kind }) => kind,
  shape: ({ shape }) => shape,
  outcome: ({ outcome }) => outcome,
  role: ({ place }) => place?.role,
  depth: ({ place }) => place?.depth,
  offset: ({ place }) => place?.offset,
  rounds: ({ place }) => place?.rounds,
  page: ({ spot }) => spot?.page,
  broken: ({ spot }) => spot?.broken,
  present: ({ present }) => present,
  inSheet: ({ inSheet }) => inSheet,
  ms: ({ ms }) => ms,
  action: ({ action }) => action,
};

const EXCERPT_COLUMNS: typeof COLUMNS = {
  question: ({ question }) => question,
  expected: ({ expected }) => expected,
  given: ({ given }) => given,
  written: ({ written }) => written,
};

// A spreadsheet set to another separator splits inside quotes too, so a formula is defused wherever a cell could start.
const FORMULA_START = /(^|[;\n\t])(?=\s*[=+\-@＝＋－＠])/g;

const ROWS_AT_ONCE = 100;

function field(value: Value): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = printable(value).replace(FORMULA_START, "$1'");
  return /[",;\n\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function csvLine(row: readonly Value[]): string {
  return `${row.map(field).join(',')}\r\n`;
}

/** The byte-order mark makes Excel read the file as UTF-8. */
export function csvHead(names: readonly string[]): string {
  return `\uFEFF${csvLine(names)}`;
}

export function hasExcerptColumns(csv: string): boolean {
  return /^.*,question,/.test(csv);
}

/** One row a probe, in pieces, since a long run's file is large. */
export function* csvReport(analyses: readonly Analysis[], excerpts: boolean): Generator<string> {
  const columns = { ...COLUMNS, ...(excerpts && EXCERPT_COLUMNS) };
  const cells = Object.values(columns);
  yield csvHead(['run', 'reader', ...Object.keys(columns)]);
  for (const { summary, probes } of analyses) {
    const lineOf = (probe: ProbeResult): string =>
      csvLine([summary.folder, summary.reader, ...cells.map((cell) => cell(probe))]);
    for (let start = 0; start < probes.length; start += ROWS_AT_ONCE) {
      yield probes
        .slice(start, start + ROWS_AT_ONCE)
        .map(lineOf)
        .join('');
    }
  }
}
